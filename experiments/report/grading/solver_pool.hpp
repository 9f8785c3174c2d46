// Internal. A solver for each thread, for going through a run's games.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/core/system/parallel.hpp>

namespace pitlab::internal {

class SolverPool {
 public:
  SolverPool(const Registry& registry, SolverLimits limits)
      : registry_(registry), limits_(limits), slots_(thread_count()) {
    limits_.memory_mb = std::max<std::size_t>(limits.memory_mb / slots_.size(), 1);
    limits_.nodes = 1;  // Only what the solver can tell at once is asked of it.
  }

  // A thread keeps one rule set's solver at a time, so that memory does not grow with their number.
  Solver& get(int thread, const AnyGame& game) {
    auto& [solved, solver] = slots_[thread];
    if (solved != &game) {
      solver.reset();
      solver = registry_.make_solver(game, limits_);
    }
    solved = &game;
    return *solver;
  }

 private:
  const Registry& registry_;
  SolverLimits limits_;
  std::vector<std::pair<const AnyGame*, std::unique_ptr<Solver>>> slots_;
};

}  // namespace pitlab::internal
