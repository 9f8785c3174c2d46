// Internal. Breakthrough. Each player starts with two ranks of pieces. A piece steps forward,
// straight or diagonally, to an empty square, and captures diagonally. Whoever reaches the far
// rank, or takes the last enemy piece, wins.
//
// Bit 8 * rank + file is a square, with a1 at the bottom left. Player 1 moves towards higher bits.
#pragma once

#include <pitlab/core/games/common/grid_game.hpp>
#include <pitlab/core/kernels/bits.hpp>

namespace pitlab::internal {

// "Mine" is the side to move, or in a finished game the side that has lost.
struct BreakthroughState {
  std::uint64_t mine = 0;
  std::uint64_t theirs = 0;
  Mover side = Mover::kFirst;
  bool lost = false;
};

class Breakthrough : public GridGame<Breakthrough, BreakthroughState, 64> {
 public:
  using State = BreakthroughState;
  using Bitboard = std::uint64_t;
  static constexpr int kMoveCodes = 2 * 2 * 3 * 64;  // See MoveParts.
  static constexpr std::array<Feature, 9> kFeatures{{
      {"material", 1, "pieces"},
      {"advance", 0, "the ranks by which one's pieces have advanced"},
      {"home", 0, "pieces on one's home rank, other than in its corners"},
      {"support", 0, "pieces that another defends"},
      {"edge", 0, "pieces on the outer files"},
      {"outposts", 0, "pieces within three ranks of the goal that are defended, or not attacked"},
      {"can_capture", 0, "the player to move can take an undefended piece"},
      {"wins_race", 0, "having a piece that can be neither stopped nor outrun"},
      {"tempo", 0, "being the player to move"},
  }};

  static Description describe();
  explicit Breakthrough(const Options& options);

  [[nodiscard]] State start() const {
    const Bitboard first = goal_[1];
    const Bitboard second = goal_[0];
    return {first | first << 8, second | second >> 8};
  }

  static Mover mover(const State& state) { return state.lost ? Mover::kNobody : state.side; }

  // There always is a move, since the foremost piece can step or capture diagonally. Captures come
  // first, for the sake of move ordering in search.
  void legal_moves(const State& state, MoveList& moves) const {
    add_moves(state, state.theirs, moves);
    add_moves(state, ~state.theirs, moves);
  }

  // Captures, and winning moves.
  void noisy_moves(const State& state, MoveList& moves) const {
    add_moves(state, state.theirs | goal_[seat_of(state.side)], moves);
  }

  Move random_move(const State& state, Rng& rng) const {
    const auto [direction, target] = random_step(state, rng);
    return MoveParts{(target & state.theirs) != 0, state.side, direction, std::countr_zero(target)}
        .code();
  }

  void play(State& state, Move move) const {
    const MoveParts parts = MoveParts::of(move);
    advance(state, parts.direction, Bitboard{1} << parts.target);
  }

  static Outcome outcome(const State& state) {
    return {2 - seat_of(state.side), state.mine == 0 ? "all_captured" : "far_rank"};
  }

  static std::uint64_t hash(const State& state) {
    return combine(hash_words(state.mine, state.theirs), seat_of(state.side));
  }

  static constexpr int kTwins = 2;  // The second is the mirror image.
  [[nodiscard]] State twin(State state, int symmetry) const {
    if (symmetry == 0) return state;
    for (Bitboard* pieces : {&state.mine, &state.theirs})
      *pieces = mirror_bytes(*pieces) >> (8 - grid().columns);
    return state;
  }
  [[nodiscard]] Move twin_move(Move move, int symmetry) const;

  // Plays the game that random_move and play would, but faster. Returns 1 or -1 for player 1.
  int playout(State state, Rng& rng) const;

  static std::array<int, 2> material(const State& state) {
    const std::array pieces{std::popcount(state.mine), std::popcount(state.theirs)};
    return {pieces[seat_of(state.side)], pieces[1 - seat_of(state.side)]};
  }
  static int material_lead(const State& state) {
    return sign_of(state.side) * (std::popcount(state.mine) - std::popcount(state.theirs));
  }
  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;
  MoveEvents play_traced(State& state, Move move) const;

  // The board as the mover sees it, from his home rank.
  [[nodiscard]] std::array<Bitboard, 2> key(const State& state) const {
    if (state.side == Mover::kFirst) return {state.mine, state.theirs};
    return {upside_down(state.mine), upside_down(state.theirs)};
  }

  [[nodiscard]] ValueBounds value_bounds(const State& state) const {
    const int race = race_result(state);
    return race == 0 ? ValueBounds{-1, 1} : ValueBounds{race, race};
  }

  // An enemy piece that is one step from its goal must be captured.
  void non_losing_moves(const State& state, MoveList& moves) const {
    const Bitboard must_take = state.theirs & forward(goal_[1 - seat_of(state.side)], state.side);
    if (must_take == 0) return legal_moves(state, moves);
    if (std::has_single_bit(must_take)) add_moves(state, must_take, moves);
  }

  [[nodiscard]] int move_score(const State& state, Move move, const State& next) const;

  [[nodiscard]] int cell_of_bit(int bit) const {
    return grid().cell(bit % 8, grid().rows - 1 - bit / 8);
  }

  [[nodiscard]] std::string move_text(Move move) const;
  [[nodiscard]] std::vector<int> places_of(Move move) const;
  static std::vector<std::string> rules_in_words();

 private:
  friend GridGame;

  // A move's text must not depend on the position, so its code says whether it captures.
  struct MoveParts {
    bool captures;
    Mover side;
    int direction;  // 0 towards file a, 1 straight ahead, 2 away from file a.
    int target;     // The square that is moved to.

    static MoveParts of(Move move) {
      return {(move & 128) != 0, static_cast<Mover>(move >> 6 & 1), move >> 8, move & 63};
    }
    [[nodiscard]] Move code() const {
      return static_cast<Move>(direction << 8 | static_cast<int>(captures) << 7 |
                               seat_of(side) << 6 | target);
    }
  };

  struct Step {
    int direction;
    Bitboard target;
  };

  static constexpr Bitboard kFileA = 0x0101010101010101;

  [[nodiscard]] int bit_at(int column, int row) const {
    return 8 * (grid().rows - 1 - row) + column;
  }
  [[nodiscard]] State state_of(const Cells& cells, Mover side) const;

  static int stride(Mover side, int direction) { return 8 * sign_of(side) + direction - 1; }
  static Bitboard forward(Bitboard pieces, Mover side) {
    return std::rotl(pieces, 8 * sign_of(side));
  }
  [[nodiscard]] Bitboard to_left(Bitboard squares) const { return squares >> 1 & not_last_file_; }
  [[nodiscard]] Bitboard to_right(Bitboard squares) const {
    return (squares & not_last_file_) << 1;
  }
  [[nodiscard]] Bitboard attacks(Bitboard pieces, Mover side) const {
    return to_left(forward(pieces, side)) | to_right(forward(pieces, side));
  }
  [[nodiscard]] Bitboard upside_down(Bitboard squares) const {
    return __builtin_bswap64(squares) >> 8 * (8 - grid().rows);
  }

  // The squares that the mover can reach in each direction.
  [[nodiscard]] std::array<Bitboard, 3> targets(const State& state) const {
    const Bitboard ahead = forward(state.mine, state.side);
    return {to_left(ahead) & ~state.mine, ahead & ~(state.mine | state.theirs),
            to_right(ahead) & ~state.mine};
  }

  void add_moves(const State& state, Bitboard wanted_targets, MoveList& moves) const {
    const std::array<Bitboard, 3> squares = targets(state);
    for (int direction = 0; direction < 3; ++direction) {
      for_each_bit(squares[direction] & wanted_targets, [&](int target) {
        const bool captures = (state.theirs >> target & 1) != 0;
        moves.push_back_if(MoveParts{captures, state.side, direction, target}.code(), true);
      });
    }
  }

  // Picks a uniformly random move without listing the moves.
  Step random_step(const State& state, Rng& rng) const {
    const auto [left, straight, right] = targets(state);
    const int lefts = std::popcount(left);
    const int before_rights = lefts + std::popcount(straight);
    const int n = rng.below(before_rights + std::popcount(right));
    // A direction whose targets do not include the nth gives no bit.
    const Bitboard target =
        nth_bit(left, n) | nth_bit(straight, n - lefts) | nth_bit(right, n - before_rights);
    return {static_cast<int>(n >= lefts) + static_cast<int>(n >= before_rights), target};
  }

  void advance(State& state, int direction, Bitboard target) const {
    const Bitboard moved = state.mine ^ target ^ std::rotr(target, stride(state.side, direction));
    const Bitboard survivors = state.theirs & ~target;
    const bool wins = (target & goal_[seat_of(state.side)]) != 0 || survivors == 0;
    state = {survivors, moved, opponent_of(state.side), wins};
  }

  // 1 if the mover is sure to reach the goal first, -1 if the opponent is, and otherwise 0.
  [[nodiscard]] int race_result(const State& state) const;

  std::array<Bitboard, 2> goal_{};  // Each seat's far rank.
  Bitboard not_last_file_ = 0;      // The files before the last.
};

}  // namespace pitlab::internal
