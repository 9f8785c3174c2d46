// Internal. One round of Jimafesosh, which is what agents search. board.hpp draws the bit layout.
//
// A player empties an owned hole and sows its counters into the following holes. If the last
// counter falls into an occupied hole, that hole is sown next (a relay); if it falls into an empty
// one, the facing hole is captured. The round ends when at most one counter is left, or stalls at
// the quiet limit or in an endless relay. docs/rules.md has the rules in full.
#pragma once

#include <pitlab/core/capabilities/network_inputs.hpp>
#include <pitlab/core/games/jimafesosh/board.hpp>
#include <pitlab/core/kernels/packed_key.hpp>

#include <span>

namespace pitlab::internal::jimafesosh {

// Moves 0 to 11 sow that hole. The gambit is a compulsory opening move; see start_relay.
inline constexpr Move kPass = 12;
inline constexpr Move kGambit = 13;

enum class RoundEnd : std::uint8_t { kNone, kPlayedOut, kQuietLimit, kEndlessRelay };

struct RoundState {
  Rows rows = kFullRows;
  std::uint16_t quiet = 0;                 // Turns since the last capture.
  std::int8_t margin = 0;                  // Player 1's captures minus player 2's.
  std::uint8_t counters_left = kCounters;  // Counters still on the board.
  std::uint8_t owned = 6;                  // How many holes player 1 owns.
  Mover mover = Mover::kFirst;
  bool gambit_due = false;
  RoundEnd end = RoundEnd::kNone;

  [[nodiscard]] int captured(int seat) const {
    return (kCounters - counters_left + (1 - 2 * seat) * margin) / 2;
  }

  void end_turn(int taken) {
    margin = static_cast<std::int8_t>(margin + sign_of(mover) * taken);
    counters_left = static_cast<std::uint8_t>(counters_left - taken);
    quiet = static_cast<std::uint16_t>(branchless_select(taken > 0, 0, quiet + 1));
    mover = static_cast<Mover>(seat_of(mover) ^ 1);
  }
};

class Round {
 public:
  using State = RoundState;
  static constexpr int kMoveCodes = 14;
  static constexpr bool kKeepsContract = true;
  // For alpha-beta. Short lines seldom transpose, and a position has few moves to put in order.
  static constexpr int kFrontierDepth = 4;
  static constexpr std::array<Feature, 6> kFeatures{{
      {"material", 1, "counters captured"},
      {"holdings", 0, "counters in one's own holes"},
      {"mobility", 0, "one's own holes that are not empty"},
      {"tempo", 0, "being the player to move"},
      {"tempo_counters", 0, "the counters on the board, for the player to move"},
      {"territory", 0, "holes owned above six, times the counters on the board"},
  }};

  Round(int quiet_limit, bool last_counter_by_hole, bool endless_is_illegal)
      : quiet_limit_(quiet_limit),
        last_counter_by_hole_(last_counter_by_hole),
        endless_is_illegal_(endless_is_illegal) {}

  [[nodiscard]] int quiet_limit() const { return quiet_limit_; }
  [[nodiscard]] bool last_counter_by_hole() const { return last_counter_by_hole_; }
  [[nodiscard]] bool endless_is_illegal() const { return endless_is_illegal_; }
  static Mover mover(const State& state) { return state.mover; }
  static int margin(const State& state) { return state.margin; }
  static int max_margin() { return kCounters; }
  static int material_lead(const State& state) { return state.margin; }
  static std::array<int, kFeatures.size()> features(const State& state);
  static InputLayout input_layout() { return {"jimafesosh-1", hole_input(2 * kHoles, 0)}; }
  static Input* network_inputs(const State& state, Input* next);

  // The solver's key leaves out the margin, which has no bearing on the rest of the round. A hole's
  // count needs six bits of its byte, so the top two bits of each count in the second row go into
  // the first row's spare bits, and the low four into the high word.
  static Key96 key(const State& state) {
    const std::uint64_t nibbles = state.rows[1] & 0x0f * kLowBitOfSixBytes;
    const std::uint64_t low = state.rows[0] | (state.rows[1] & 0x30 * kLowBitOfSixBytes) << 2 |
                              std::uint64_t{state.quiet} << 48;
    const std::uint64_t flags =
        state.owned | seat_of(state.mover) << 4 | static_cast<int>(state.gambit_due) << 5;
    return {low, static_cast<std::uint32_t>(((nibbles | nibbles >> 20) & 0xffffff) | flags << 24)};
  }

  static ValueBounds value_bounds(const State& state) {
    const int lead = sign_of(state.mover) * state.margin;
    return {lead - state.counters_left, lead + state.counters_left};
  }

  // Large captures first, then moves that leave the opponent few replies.
  static int move_score(const State& state, Move /*move*/, const State& next) {
    const auto replies = occupied(next.rows) & kOwnedHoles[next.owned][seat_of(next.mover)];
    return 2 * (state.counters_left - next.counters_left) - std::popcount(replies);
  }

  static std::array<std::uint64_t, 2> key_with_margin(const State& state) {
    const std::uint64_t flags = state.owned | static_cast<unsigned>(state.mover) << 4 |
                                static_cast<unsigned>(state.gambit_due) << 6 |
                                unsigned{static_cast<std::uint8_t>(state.margin)} << 8;
    return {state.rows[0] | std::uint64_t{state.quiet} << 48, state.rows[1] | flags << 48};
  }

  static std::uint64_t hash(const State& state) {
    const auto [low, high] = key_with_margin(state);
    return hash_words(low, high);
  }

  void legal_moves(const State& state, MoveList& moves) const {
    const std::uint64_t holes = state.gambit_due ? 0 : playable_holes(state);
    if (holes == 0) {
      moves.push_back(state.gambit_due ? kGambit : kPass);
      return;
    }
    for (int hole = 0; hole < kHoles; ++hole) moves.push_back_if(hole, has_hole(holes, hole));
  }

  // The legal moves, each found only if `test` refused the last.
  template <class Test>
  [[gnu::always_inline]] bool any_legal_move(const State& state, Test test) const {
    const std::uint64_t holes = state.gambit_due ? 0 : playable_holes(state);
    if (holes == 0) [[unlikely]]
      return test(state.gambit_due ? kGambit : kPass);
    return any_bit(
        holes, [&](int bit) __attribute__((always_inline)) {
          return test(static_cast<Move>(hole_of(bit)));
        });
  }

  [[nodiscard]] std::uint64_t legal_move_bits(const State& state) const {
    if (state.gambit_due) return 1 << kGambit;
    const std::uint64_t holes = playable_holes(state);
    return nonzero_byte_mask(holes & kLowBitOfSixBytes) |
           nonzero_byte_mask(holes >> 1 & kLowBitOfSixBytes) << 6 |
           static_cast<std::uint64_t>(holes == 0) << kPass;
  }

  // The number of legal moves, or 0 if `move` is not one of them.
  [[nodiscard]] int branching_factor_if_legal(const State& state, Move move) const {
    const std::uint64_t holes = playable_holes(state);
    if (state.gambit_due || holes == 0)
      return static_cast<int>(move == (state.gambit_due ? kGambit : kPass));
    return move < kHoles && has_hole(holes, move) ? std::popcount(holes) : 0;
  }

  Move random_move(const State& state, Rng& rng) const {
    if (state.gambit_due) return kGambit;
    const std::uint64_t holes = playable_holes(state);
    if (holes == 0) return kPass;
    return static_cast<Move>(hole_of(nth_set_bit(holes, rng.below(std::popcount(holes)))));
  }

  // Returns the number of laps sown, or 0 for a pass or an endless relay.
  [[gnu::always_inline]] int play(State& state, Move move) const {
    int laps = 0;
    int taken = 0;
    if (move != kPass) {
      Relay relay = start_relay(state, move);
      state.gambit_due = false;
      laps = relay.run();
      if (laps == 0) [[unlikely]] {
        finish(state, RoundEnd::kEndlessRelay);
        return 0;
      }
      taken = relay.capture();
      state.rows = relay.rows();
    }
    state.end_turn(taken);
    if (state.counters_left <= 1) {
      state.margin =
          static_cast<std::int8_t>(state.margin + last_counter_margin(state.rows, state.owned));
      state.rows = {};
      state.counters_left = 0;
      finish(state, RoundEnd::kPlayedOut);
    } else if (state.quiet >= quiet_limit_) {
      finish(state, RoundEnd::kQuietLimit);
    }
    return laps;
  }

  // Returns the final margin of the game that random_move and play would produce, but faster.
  int playout(State state, Rng& rng) const;
  // Returns false, having done nothing, for rules or starts that the SIMD code does not cover.
  [[nodiscard]] bool batch_playouts(std::span<const State> starts, std::uint64_t seed,
                                    std::span<int> margins) const;

  // The gambit tips every second hole of the full board into the next, then sows from a fixed hole.
  static Relay start_relay(const State& state, Move move) {
    if (move != kGambit) [[likely]]
      return {state.rows, move};
    constexpr std::uint64_t kTippedRow = 0x000800080008;  // Eight counters in columns 0, 2 and 4.
    return {{kTippedRow, kTippedRow}, state.mover == Mover::kFirst ? 4 : 10};
  }

  // The bit set of the holes in which the last counter on the board goes to player 1.
  [[nodiscard]] std::uint64_t last_counter_holes(int owned) const {
    return kOwnedHoles[last_counter_by_hole_ ? owned : 6][0];
  }

  // What a board with at most one counter adds to the margin.
  [[nodiscard]] int last_counter_margin(const Rows& rows, int owned) const {
    const std::uint64_t hole = occupied(rows);
    if (hole == 0) return 0;
    return (hole & last_counter_holes(owned)) != 0 ? 1 : -1;
  }

 private:
  static void finish(State& state, RoundEnd end) {
    state.end = end;
    state.mover = Mover::kNobody;
    state.quiet = 0;
  }

  [[nodiscard]] std::uint64_t playable_holes(const State& state) const {
    const std::uint64_t holes =
        occupied(state.rows) & kOwnedHoles[state.owned][seat_of(state.mover)];
    return endless_is_illegal_ ? without_endless_relays(state.rows, holes) : holes;
  }

  static std::uint64_t without_endless_relays(const Rows& rows, std::uint64_t holes);

  int quiet_limit_;
  bool last_counter_by_hole_;
  bool endless_is_illegal_;
};

}  // namespace pitlab::internal::jimafesosh
