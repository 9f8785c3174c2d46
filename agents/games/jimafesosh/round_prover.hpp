// Internal. The solver for one round of Jimafesosh: GainProver with this game's traits.
#pragma once

#include <pitlab/agents/solvers/gain_prover.hpp>
#include <pitlab/agents/solvers/margin_solver.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

namespace pitlab::internal {

struct RoundTraits {
  using Rules = jimafesosh::Round;
  using State = jimafesosh::RoundState;

  static int on_board(const Rules& /*rules*/, const State& state) { return state.counters_left; }

  static BoundsTable::Key key(const Rules& /*rules*/, const State& state) {
    // A hole's count needs six bits of its byte. The top two bits of each count in the second row
    // go into the first row's spare bits, and the low four go into the key's high word.
    const std::uint64_t second = state.rows[1];
    const std::uint64_t nibbles = second & 0x0f * kLowBitOfSixBytes;
    const std::uint64_t flags =
        state.owned | seat_of(state.mover) << 4 | static_cast<int>(state.gambit_due) << 5;
    return {
        state.rows[0] | (second & 0x30 * kLowBitOfSixBytes) << 2 | std::uint64_t{state.quiet} << 48,
        static_cast<std::uint32_t>(((nibbles | nibbles >> 20) & 0xffffff) | flags << 24)};
  }

  // Large captures first, then moves that leave the opponent few replies.
  static int move_score(const Rules& /*rules*/, const State& state, const State& next) {
    const auto replies =
        jimafesosh::occupied(next.rows) & jimafesosh::kOwnedHoles[next.owned][seat_of(next.mover)];
    return 2 * (state.counters_left - next.counters_left) - std::popcount(replies);
  }
};

class RoundProver : public GainProver<RoundTraits> {
 public:
  RoundProver(const jimafesosh::Round& rules, std::size_t memory_bytes)
      : GainProver(rules, std::min(memory_bytes, 64 * kMegabyte)) {}

  static bool is_quick(const jimafesosh::Round& /*rules*/) { return true; }
};

using RoundSolver = MarginSolver<Jimafesosh, RoundProver>;

}  // namespace pitlab::internal
