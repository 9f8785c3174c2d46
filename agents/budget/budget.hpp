// Internal. Decides what an agent may spend on a move. Every agent gets its budget from here,
// whether it is compiled in, written in Python or run by `pitlab ugi`.
#pragma once

#include <pitlab/agents/agent.hpp>

#include <functional>
#include <memory>

namespace pitlab::internal {

inline bool limits_more_than_depth(const Budget& budget) {
  return budget.nodes > 0 || budget.time_ms > 0 || budget.cpu_ms > 0;
}

// The budget that an agent's options give, or nothing if they set no limit.
std::optional<Budget> budget_in(const Options& options);

class TimeManager {
 public:
  void new_game() { reserve_ms_ = 0; }

  // The turn's budget, or failing that `own`. On a clock, it is cut to this move's share.
  std::optional<Budget> budget_for(const AnyGame& game, const Turn& turn,
                                   const std::optional<Budget>& own);

 private:
  double reserve_ms_ = 0;  // Clock time that no move's budget may use.
};

// Makes an agent, and wraps it so that each Turn has its budget. If the agent runs out of memory,
// the error names the option of `description` that limits its memory.
std::unique_ptr<Agent> with_budget(const AnyGame& game, const Description& description,
                                   const Options& options,
                                   const std::function<std::unique_ptr<Agent>()>& make);

}  // namespace pitlab::internal
