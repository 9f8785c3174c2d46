// Internal. Whether a player can steer a Jimafesosh round into any given set of final margins.
//
// The match needs this because more counters are not always better: the margin decides who starts
// the next round.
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

  bool can_force(const State& state);
  // The position after a move of the player's that keeps the goal forced.
  State advance(const State& state);

 private:
  [[nodiscard]] bool wanted(int margin) const { return goal_[jimafesosh::kCounters + margin]; }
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
