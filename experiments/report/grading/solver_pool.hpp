// Internal. One solver for each thread, for evaluating the positions of a run's games.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/report/measures/solved_positions.hpp>

namespace pitlab::internal {

class SolverPool {
 public:
  SolverPool(const Registry& registry, SolverLimits limits, SolvedPositions& solved)
      : registry_(registry), solved_(solved), limits_(limits), slots_(thread_count()) {
    limits_.memory_mb = std::max<std::size_t>(limits.memory_mb / slots_.size(), 1);
    limits_.solvers = slots_.size();
    limits_.nodes = 1;  // Forbids open-ended searches: only quick answers are wanted.
  }

  // Returns the thread's solver for `game`. To bound memory, a thread keeps only one solver.
  Solver& get(int thread, const AnyGame& game) {
    auto& [solver_game, solver] = slots_[thread];
    if (solver_game != &game) {
      solver.reset();
      solver = solved_.make_solver(registry_, game, limits_);
      solver_game = &game;
    }
    return *solver;
  }

 private:
  const Registry& registry_;
  SolvedPositions& solved_;
  SolverLimits limits_;
  std::vector<std::pair<const AnyGame*, std::unique_ptr<Solver>>> slots_;
};

}  // namespace pitlab::internal
