// Internal. Proves whether a player can force a Jimafesosh round to end within a set of margins.
//
// The match solver needs this because a larger margin is not always better: the margin decides who
// starts the next round.
#pragma once

#include <pitlab/agents/games/jimafesosh/round_prover.hpp>

#include <bitset>

namespace pitlab::internal {

// Bit 48 + m stands for the margin m.
using MarginSet = std::bitset<2 * jimafesosh::kCounters + 1>;

class OutcomeProver {
 public:
  using State = jimafesosh::RoundState;

  OutcomeProver(const jimafesosh::Round& rules, RoundSolver& solver, Mover player,
                const MarginSet& goal, std::size_t memory_bytes);

  // Returns whether `player` can force the round to end with a margin in `goal`.
  bool can_force(const State& state);
  // Returns the position after a move by `player` that still forces the goal.
  State advance(const State& state);

 private:
  [[nodiscard]] bool in_goal(int margin) const { return goal_[jimafesosh::kCounters + margin]; }
  std::optional<bool> decided_by_margins(const State& state);
  [[nodiscard]] std::vector<State> successors(const State& state) const;

  struct Entry {
    std::array<std::uint64_t, 2> key;
    bool forced;
  };

  const jimafesosh::Round& rules_;
  RoundSolver& solver_;
  Mover player_;
  MarginSet goal_;
  ZeroedArray<Entry> table_;
};

}  // namespace pitlab::internal
