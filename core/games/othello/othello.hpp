// Internal. Othello. A disc is placed so that it brackets, with another of the mover's, a line of
// the opponent's discs. All such lines are flipped. A player who cannot flip passes, and the game
// ends when neither can. Whoever has more discs wins, and is credited with the empty squares.
//
// Bit 8 * row + column is a square of the 8x8 board, with a1 at the top left. A smaller board is
// the middle of that one, so that it has the same symmetries.
#pragma once

#include <pitlab/core/games/common/grid_game.hpp>
#include <pitlab/core/games/othello/lines.hpp>

#include <span>

namespace pitlab::internal {

// "Mine" is the side to move, or in a finished game the side that would have moved.
struct OthelloState {
  std::uint64_t mine = 0;
  std::uint64_t theirs = 0;
  std::uint64_t playable = 0;  // The squares on which the mover would flip something.
  Mover side = Mover::kFirst;
  bool over = false;
};

class Othello : public GridGame<Othello, OthelloState, 64> {
 public:
  using State = OthelloState;
  using Bitboard = othello::Bitboard;
  static constexpr Move kPass = 64;  // Other moves are their squares' bits.
  static constexpr int kMoveCodes = kPass + 1;
  static constexpr int kFrontierDepth = 1;  // For alpha-beta: the evaluation is cheap.
  static constexpr std::array<Feature, 9> kFeatures{{
      {"material", 1, "discs"},
      {"mobility", 0, "legal moves"},
      {"frontier", 0, "empty squares next to one's discs"},
      {"corners", 0, "discs in corners"},
      {"x_squares", 0, "discs diagonally next to an empty corner"},
      {"c_squares", 0, "discs on the edge next to an empty corner"},
      {"stable_edges", 0, "discs that are joined to one's corner along an edge"},
      {"corner_moves", 0, "corners that one could take"},
      {"parity", 0, "having the last move, if nobody passes"},
  }};

  static Description describe();
  explicit Othello(const Options& options);

  [[nodiscard]] State start() const {
    return position(/*mine=*/0x0000000810000000, /*theirs=*/0x0000001008000000, Mover::kFirst);
  }

  static Mover mover(const State& state) { return state.over ? Mover::kNobody : state.side; }

  static void legal_moves(const State& state, MoveList& moves) {
    if (state.playable == 0) moves.push_back(kPass);
    for_each_bit(state.playable, [&](int square) { moves.push_back_if(square, true); });
  }

  // Every move flips discs, but only a corner changes the evaluation at a stroke.
  void noisy_moves(const State& state, MoveList& moves) const {
    for_each_bit(state.playable & corners_, [&](int square) { moves.push_back(square); });
  }

  static Move random_move(const State& state, Rng& rng) {
    if (state.playable == 0) return kPass;
    return static_cast<Move>(std::countr_zero(random_bit(state.playable, rng)));
  }

  [[gnu::always_inline]] void play(State& state, Move move) const {
    if (move != kPass) {
      const Bitboard flipped = othello::flips(move, state.mine, state.theirs);
      state.mine |= flipped | Bitboard{1} << move;
      state.theirs ^= flipped;
    }
    state = position(state.theirs, state.mine, opponent_of(state.side));
  }

  [[nodiscard]] int max_margin() const { return std::popcount(board_); }
  [[nodiscard]] int margin(const State& state) const {
    const int lead = material_lead(state);
    if (!state.over || lead == 0) return lead;
    const int empty = std::popcount(empty_squares(state));
    return lead > 0 ? lead + empty : lead - empty;
  }

  static Outcome outcome(const State& state) {
    return {winner_by(material_lead(state)), "no_move"};
  }

  static std::uint64_t hash(const State& state) {
    return combine(hash_words(state.mine, state.theirs), seat_of(state.side));
  }

  static constexpr int kTwins = 8;
  static State twin(State state, int symmetry) {
    for (Bitboard* squares : {&state.mine, &state.theirs, &state.playable})
      *squares = othello::transform(*squares, symmetry);
    return state;
  }
  static Move twin_move(Move move, int symmetry) {
    if (move == kPass) return move;
    return static_cast<Move>(std::countr_zero(othello::transform(Bitboard{1} << move, symmetry)));
  }

  int playout(State state, Rng& rng) const;
  // Always returns true, because the SIMD code covers every size.
  [[nodiscard]] bool batch_playouts(std::span<const State> starts, std::uint64_t seed,
                                    std::span<int> margins) const;

  static std::array<int, 2> material(const State& state) {
    const std::array discs{std::popcount(state.mine), std::popcount(state.theirs)};
    return {discs[seat_of(state.side)], discs[1 - seat_of(state.side)]};
  }
  static int material_lead(const State& state) {
    return sign_of(state.side) * (std::popcount(state.mine) - std::popcount(state.theirs));
  }
  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;
  MoveEvents play_traced(State& state, Move move) const;

  static std::array<Bitboard, 2> key(const State& state) { return {state.mine, state.theirs}; }

  [[nodiscard]] ValueBounds value_bounds(const State& state) const;
  [[nodiscard]] int move_score(const State& state, Move move, const State& next) const;

  [[nodiscard]] int cell_of_bit(int bit) const {
    return grid().cell(bit % 8 - inset_, bit / 8 - inset_);
  }

  [[nodiscard]] std::string move_text(Move move) const;
  [[nodiscard]] std::vector<int> places_of(Move move) const;
  static std::vector<std::string> rules_in_words();

 private:
  friend GridGame;
  class Batch;

  [[nodiscard]] int bit_at(int column, int row) const { return 8 * row + column + 9 * inset_; }
  [[nodiscard]] State state_of(const Cells& cells, Mover side) const {
    return position(pieces_of(cells, side), pieces_of(cells, opponent_of(side)), side);
  }

  [[nodiscard]] Bitboard empty_squares(const State& state) const {
    return board_ & ~(state.mine | state.theirs);
  }

  [[nodiscard, gnu::always_inline]] State position(Bitboard mine, Bitboard theirs,
                                                   Mover side) const {
    State state{mine, theirs, 0, side};
    state.playable = othello::bracketing_squares(mine, theirs) & empty_squares(state);
    if (state.playable == 0) [[unlikely]]
      state.over = (othello::bracketing_squares(theirs, mine) & empty_squares(state)) == 0;
    return state;
  }

  // Some of the discs that can never be flipped: on each of its four lines, such a disc is next to
  // the rim or to another.
  [[nodiscard]] Bitboard stable_discs(Bitboard discs) const {
    Bitboard stable = discs & corners_;
    for (Bitboard known = 0; stable != known;) {
      known = stable;
      stable = discs & (known << 1 | known >> 1 | side_edges_) &
               (known << 8 | known >> 8 | end_edges_) &
               (known << 7 | known >> 7 | side_edges_ | end_edges_) &
               (known << 9 | known >> 9 | side_edges_ | end_edges_);
    }
    return stable;
  }

  [[nodiscard]] int look_ahead(const State& state, int depth, int alpha, int beta) const;

  int inset_;  // The unused rows and columns on each side of a small board.
  Bitboard board_ = 0;
  Bitboard side_edges_ = 0;  // The first and last columns.
  Bitboard end_edges_ = 0;   // The first and last rows.
  Bitboard corners_ = 0;
};

}  // namespace pitlab::internal
