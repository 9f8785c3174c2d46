// Internal. Choko, a Gambian game on five by five holes. board.hpp draws the bitboard layout.
//
// Each player starts with twelve pieces, called sticks, in hand. A turn places a stick, steps to an
// adjacent hole, or jumps an enemy stick and captures it. By default, a voluntary placement forces
// the opponent to place too. A player with no sticks has lost. docs/rules.md has the rules in full.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/capabilities/board_array.hpp>
#include <pitlab/core/games/choko/moves.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <span>
#include <utility>
#include <vector>

namespace pitlab::internal {

class Choko {
 public:
  using Bitboard = choko::Bitboard;
  static constexpr int kMoveCodes = choko::kPass + 1;
  static constexpr bool kKeepsContract = true;
  static constexpr int kFrontierDepth = 1;  // For alpha-beta: the evaluation is cheap.
  static constexpr std::array<Feature, 14> kFeatures{{
      {"material", 1, "sticks on the board and in hand"},
      {"hand", 0, "sticks in hand"},
      {"mobility", 0, "steps available"},
      {"can_capture", 0, "the player to move can capture at once"},
      {"threats", 0, "jumps available to the player who is not to move"},
      {"edge", 0, "sticks on the edge"},
      {"corner", 0, "sticks in corners, where they cannot be jumped"},
      {"support", 0, "pairs of adjacent sticks"},
      {"initiative", 0, "being free to choose between placing and moving"},
      {"exchanges", 0, "the sticks captured by both sides, for the player who leads"},
      {"pursuit", 0, "the leader's sticks within two steps of an enemy, less the enemy's room"},
      {"stalling", 0, "the lead in sticks, times the per cent of the quiet limit that has passed"},
      {"early_edge", 0, "sticks on the edge, while the mover has some in hand"},
      {"early_exposed", 0, "sticks between two empty holes, while the mover has some in hand"},
  }};

  // The kind of move to which the mover is restricted: a placement in reply to the opponent's, or,
  // under double_capture, the removal of a second stick after a jump.
  enum class Obligation : std::uint8_t { kNone, kPlace, kRemove };
  enum class End : std::uint8_t { kNone, kAllCaptured, kBlocked, kQuietLimit };

  // "Mine" is the side to move, or in a finished game the side that would have moved.
  struct State {
    Bitboard mine = 0;
    Bitboard theirs = 0;
    std::uint16_t quiet = 0;  // Plies since the last placement or capture.
    std::uint8_t my_hand = choko::kSticks;
    std::uint8_t their_hand = choko::kSticks;
    Mover side = Mover::kFirst;
    Obligation forced = Obligation::kNone;
    // Whether the forced-reply rule applies at present. `forced` says if a reply is due.
    bool placing_forces_reply = true;
    End end = End::kNone;

    [[nodiscard]] Bitboard empty() const { return choko::kBoard & ~(mine | theirs); }
    [[nodiscard]] int my_sticks() const { return std::popcount(mine) + my_hand; }
    [[nodiscard]] int their_sticks() const { return std::popcount(theirs) + their_hand; }
  };

  static Description describe();
  explicit Choko(const Options& options);

  [[nodiscard]] int quiet_limit() const { return quiet_limit_; }
  [[nodiscard]] int sticks() const { return sticks_; }
  [[nodiscard]] bool double_capture() const { return double_capture_; }
  // Whether placements force a reply only once somebody has stepped or jumped.
  [[nodiscard]] bool forces_only_after_move() const { return forces_only_after_move_; }
  [[nodiscard]] bool blocked_loses() const { return blocked_loses_; }

  [[nodiscard]] Choko with_quiet_limit(int quiet_limit) const {
    Choko changed = *this;
    changed.quiet_limit_ = quiet_limit;
    return changed;
  }

  [[nodiscard]] State start() const {
    State state;
    state.my_hand = state.their_hand = static_cast<std::uint8_t>(sticks_);
    state.placing_forces_reply = always_forces_;
    return state;
  }

  static Mover mover(const State& state) {
    return state.end == End::kNone ? state.side : Mover::kNobody;
  }

  // Captures come first, for the sake of move ordering in search.
  static void legal_moves(const State& state, MoveList& moves) {
    noisy_moves(state, moves);
    if (state.forced == Obligation::kRemove) return;
    const Bitboard empty = state.empty();
    if (state.my_hand > 0) add_moves(moves, choko::kPlace, empty);
    if (state.forced == Obligation::kPlace) return;
    for (int direction = 0; direction < 4; direction += 2)
      add_moves(moves, choko::kStep + 32 * direction, steps(state, direction));
    if (moves.empty()) moves.push_back(choko::kPass);
  }

  // The moves of `legal_moves`, in the same order, each found only if `test` refused the last.
  template <class Test>
  [[gnu::always_inline]] static bool any_legal_move(const State& state, Test test) {
    const auto any = [&](int first_code, std::uint64_t squares) __attribute__((always_inline)) {
      return any_bit(
          squares, [&](int square) __attribute__((always_inline)) {
            return test(static_cast<Move>(first_code + square));
          });
    };
    if (state.forced == Obligation::kRemove) return any(choko::kRemove, state.theirs);
    const Bitboard empty = state.empty();
    if (state.forced == Obligation::kPlace) return any(choko::kPlace, empty);
    for (int direction = 0; direction < 4; direction += 2) {
      if (any(choko::kJump + 32 * direction, jumps(state, direction))) return true;
    }
    if (state.my_hand > 0 && any(choko::kPlace, empty)) return true;
    for (int direction = 0; direction < 4; direction += 2) {
      if (any(choko::kStep + 32 * direction, steps(state, direction))) return true;
    }
    return state.my_hand == 0 && choko::is_blocked(state.mine, state.theirs) && test(choko::kPass);
  }

  // The legal moves as a bit for each code, without a branch. moves.hpp has the order of the codes.
  static std::array<std::uint64_t, 6> legal_move_bits(const State& state) {
    const auto when = [](bool condition, std::uint64_t bits) {
      return branchless_select<std::uint64_t>(condition, bits, 0);
    };
    const bool is_free = state.forced == Obligation::kNone;
    const bool must_remove = state.forced == Obligation::kRemove;
    std::array<std::uint64_t, 6> words{
        when(is_free, jumps(state, 0)), when(is_free, jumps(state, 2)),
        when(must_remove, state.theirs) | when(state.my_hand > 0, when(!must_remove, state.empty()))
                                              << 32,
        when(is_free, steps(state, 0)), when(is_free, steps(state, 2))};
    words[5] =
        static_cast<std::uint64_t>((words[0] | words[1] | words[2] | words[3] | words[4]) == 0);
    return words;
  }

  static void noisy_moves(const State& state, MoveList& moves) {
    if (state.forced == Obligation::kRemove) add_moves(moves, choko::kRemove, state.theirs);
    if (state.forced != Obligation::kNone) return;
    for (int direction = 0; direction < 4; direction += 2)
      add_moves(moves, choko::kJump + 32 * direction, jumps(state, direction));
  }

  // Picks a uniformly random move without listing the moves. `Random` needs only Rng's `below`.
  template <class Random>
  static Move random_move(const State& state, Random& rng) {
    if (state.forced != Obligation::kNone) {
      const bool placing = state.forced == Obligation::kPlace;
      const Bitboard holes = placing ? state.empty() : state.theirs;
      return static_cast<Move>((placing ? choko::kPlace : choko::kRemove) +
                               nth_set_bit(holes, rng.below(std::popcount(holes))));
    }
    const StepsAndJumps board_moves(state.mine, state.theirs);
    const Bitboard placements = state.my_hand > 0 ? state.empty() : 0;
    const int total = board_moves.count + std::popcount(placements);
    if (total == 0) return choko::kPass;
    const int pick = rng.below(total);
    if (pick >= board_moves.count) {
      return static_cast<Move>(choko::kPlace + nth_set_bit(placements, pick - board_moves.count));
    }
    const int offset = board_moves.nth(pick);
    const bool jumps = (choko::kMoveEffects[choko::kJump + offset].theirs & state.theirs) != 0;
    return static_cast<Move>(branchless_select<int>(jumps, choko::kJump, choko::kStep) + offset);
  }

  void play(State& state, Move move) const {
    const choko::MoveEffect effect = choko::kMoveEffects[move];
    const bool placing = choko::is_placement(move);
    state.mine ^= effect.mine;
    state.theirs ^= effect.theirs;
    state.my_hand = static_cast<std::uint8_t>(state.my_hand - static_cast<int>(placing));
    state.quiet = static_cast<std::uint16_t>(move >= choko::kStep ? state.quiet + 1 : 0);
    if (forces_only_after_move_ && !placing && move != choko::kPass)
      state.placing_forces_reply = true;
    if (double_capture_ && choko::is_jump(move) && state.theirs != 0) {
      state.forced = Obligation::kRemove;
      return;
    }
    const bool must_reply = placing && state.forced == Obligation::kNone &&
                            state.placing_forces_reply && state.their_hand > 0;
    state.forced = must_reply ? Obligation::kPlace : Obligation::kNone;
    std::swap(state.mine, state.theirs);
    std::swap(state.my_hand, state.their_hand);
    state.side = static_cast<Mover>(seat_of(state.side) ^ 1);
    state.end = end_reason(state);
  }

  // Why the game is over at the start of this turn, or kNone if it goes on.
  [[nodiscard]] End end_reason(const State& state) const {
    if (state.my_hand == 0) {
      if (state.mine == 0) return End::kAllCaptured;
      if (blocked_loses_ && choko::is_blocked(state.mine, state.theirs)) return End::kBlocked;
    }
    return state.quiet >= quiet_limit_ ? End::kQuietLimit : End::kNone;
  }

  static Outcome outcome(const State& state) {
    if (state.end == End::kQuietLimit) return {0, "quiet_limit"};
    return {2 - seat_of(state.side), state.end == End::kBlocked ? "blocked" : "all_captured"};
  }

  // An exact key: all 16 bytes of the state.
  static std::array<std::uint64_t, 2> key(const State& state) {
    return std::bit_cast<std::array<std::uint64_t, 2>>(state);
  }

  static std::uint64_t hash(const State& state) {
    const auto [boards, rest] = key(state);
    return hash_words(boards, rest);
  }

  static constexpr int kTwins = choko::kSymmetries;
  static State twin(State state, int symmetry) {
    state.mine = choko::transform(state.mine, symmetry);
    state.theirs = choko::transform(state.theirs, symmetry);
    return state;
  }
  static Move twin_move(Move move, int symmetry);
  // A hash that is equal for all rotations and reflections of a position.
  static std::uint64_t symmetric_hash(const State& state);

  static std::array<int, 2> material(const State& state) {
    return state.side == Mover::kFirst ? std::array{state.my_sticks(), state.their_sticks()}
                                       : std::array{state.their_sticks(), state.my_sticks()};
  }

  static int material_lead(const State& state) {
    return sign_of(state.side) * (state.my_sticks() - state.their_sticks());
  }

  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;

  // Plays the game that random_move and play would, but faster. Returns 1, 0 or -1 for player 1.
  int playout(State state, Rng& rng) const;
  // Always returns true, because the SIMD code covers every rule option.
  [[nodiscard]] bool batch_playouts(std::span<const State> starts, std::uint64_t seed,
                                    std::span<int> margins) const;

  MoveEvents play_traced(State& state, Move move) const;
  [[nodiscard]] BoundedObservation<58> observe(const State& state, int seat) const;
  static InputLayout input_layout();
  Input* network_inputs(const State& state, Input* next) const;
  static Grid grid() { return {5, 5, Diagram::Style::kHoles, /*ranks_count_upwards=*/true}; }
  static PieceBits<1> piece_bits(const State& state) { return bits_by_seat(state); }
  static int cell_of_bit(int square) {
    return grid().cell(square % choko::kRankStride, 4 - square / choko::kRankStride);
  }

  static std::string move_text(Move move);
  [[nodiscard]] std::string position_text(const State& state) const;
  [[nodiscard]] State parse_position(std::string_view text) const;
  static std::string draw(const State& state);
  static Diagram diagram(const State& state);
  static BoardArray board_array(const State& state);
  static std::vector<int> places_of(Move move);
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 private:
  static constexpr std::string_view kMarks = ".xo";  // For nobody, player 1 and player 2.
  static int owner_at(const State& state, int file, int rank);

  // Joined bitboards of two directions give the codes of both in one pass over the bits.
  static std::uint64_t join_boards(Bitboard low, Bitboard high) {
    return low | std::uint64_t{high} << 32;
  }

  // The squares from which the mover can go in `direction`, joined with those for the next one.
  static std::uint64_t steps(const State& state, int direction) {
    return join_boards(choko::step_origins(state.mine, state.empty(), direction),
                       choko::step_origins(state.mine, state.empty(), direction + 1));
  }
  static std::uint64_t jumps(const State& state, int direction) {
    return join_boards(choko::jump_origins(state.mine, state.theirs, state.empty(), direction),
                       choko::jump_origins(state.mine, state.theirs, state.empty(), direction + 1));
  }

  static void add_moves(MoveList& moves, int first_code, std::uint64_t squares) {
    for_each_bit(squares, [&](int square) { moves.push_back_if(first_code + square, true); });
  }

  // All of the mover's steps and jumps, as the squares that they start from in each direction.
  struct StepsAndJumps {
    StepsAndJumps(Bitboard mine, Bitboard theirs) {
      const Bitboard empty = choko::kBoard & ~(mine | theirs);
      const auto toward = [&](int direction) {
        return choko::move_origins(mine, theirs, empty, direction);
      };
      forward = join_boards(toward(0), toward(1));
      backward = join_boards(toward(2), toward(3));
      count = std::popcount(forward) + std::popcount(backward);
    }

    // The nth move as 32 * direction + square, which is its offset from kStep or kJump.
    [[nodiscard]] int nth(int n) const {
      const int forward_count = std::popcount(forward);
      const bool is_backward = n >= forward_count;
      return 64 * static_cast<int>(is_backward) +
             nth_set_bit(branchless_select(is_backward, backward, forward),
                         branchless_select(is_backward, n - forward_count, n));
    }

    std::uint64_t forward;   // East in the low half, north in the high half.
    std::uint64_t backward;  // West in the low half, south in the high half.
    int count;
  };

  bool double_capture_;
  bool always_forces_;
  bool forces_only_after_move_;
  bool blocked_loses_;
  int quiet_limit_;
  int sticks_;
};

}  // namespace pitlab::internal
