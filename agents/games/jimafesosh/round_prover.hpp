// Internal. Null-window search of a Jimafesosh round.
#pragma once

#include <pitlab/agents/solvers/gain_prover.hpp>
#include <pitlab/agents/solvers/margin_solver.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

namespace pitlab::internal {

struct RoundLore {
  using Rules = jimafesosh::Round;
  using State = jimafesosh::RoundState;

  static int left(const Rules& /*rules*/, const State& state) { return state.left; }

  static BoundsTable::Key key(const Rules& /*rules*/, const State& state) {
    // A hole needs six bits, so the second row's counts go two bits at a time into the first row's
    // spare bits and four at a time into a word of their own.
    const std::uint64_t second = state.rows[1];
    const std::uint64_t nibbles = second & 0x0f * kLowBitOfSixBytes;
    const std::uint64_t flags =
        state.owned | seat_of(state.mover) << 4 | static_cast<int>(state.gambit_due) << 5;
    return {
        state.rows[0] | (second & 0x30 * kLowBitOfSixBytes) << 2 | std::uint64_t{state.quiet} << 48,
        static_cast<std::uint32_t>(((nibbles | nibbles >> 20) & 0xffffff) | flags << 24)};
  }

  // Large captures first, then moves that leave the opponent few replies.
  static int promise(const Rules& /*rules*/, const State& state, const State& next) {
    const auto replies =
        jimafesosh::occupied(next.rows) & jimafesosh::kOwnedHoles[next.owned][seat_of(next.mover)];
    return 2 * (state.left - next.left) - std::popcount(replies);
  }
};

class RoundProver : public GainProver<RoundLore> {
 public:
  RoundProver(const jimafesosh::Round& rules, std::size_t memory_bytes)
      : GainProver(rules, std::min(memory_bytes, 64 * kMegabyte)) {}

  static bool is_quick(const jimafesosh::Round& /*rules*/) { return true; }
};

using RoundSolver = MarginSolver<Jimafesosh, RoundProver>;

}  // namespace pitlab::internal
