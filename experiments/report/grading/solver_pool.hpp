// Internal. One solver for each thread, for evaluating the positions of a run's games.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/agents/solvers/search_solver.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/report/measures/solved_positions.hpp>

namespace pitlab::internal {

class SolverPool {
 public:
  // `limits.nodes` is the budget for each game.
  SolverPool(const Registry& registry, SolverLimits limits, SolvedPositions& solved)
      : registry_(registry), solved_(solved), limits_(limits), slots_(thread_count()) {
    limits_.memory_mb = std::max<std::size_t>(limits_.memory_mb / slots_.size(), 1);
    limits_.solvers = slots_.size();
  }

  // Returns the thread's solver, for the positions of one game. Ask about the last position first,
  // since the budget may not reach the harder ones before it. To bound memory, a thread keeps only
  // one solver.
  Solver& for_one_game(int thread, const AnyGame& game) {
    constexpr std::uint64_t kMovesAGame = 3'000'000;
    Slot& slot = slots_[thread];
    if (slot.game != &game) {
      slot.solver.reset();
      const Knowledge& known = registry_.knowledge(game.name());
      SolverLimits limits = limits_;
      slot.solves_whole_games =
          limits.nodes == kDefaultNodes && (known.solver_nodes == kUnlimitedNodes ||
                                            (known.solves_quickly && known.solves_quickly(game)));
      if (limits.nodes == kDefaultNodes && !slot.solves_whole_games)
        limits.nodes = nodes_for_moves(game, kMovesAGame);
      slot.solver = solved_.make_solver(registry_, game, limits, !slot.solves_whole_games);
      slot.game = &game;
    }
    // How far back a game is solved must not depend on which games the thread had before.
    if (!slot.solves_whole_games) {
      slot.solver->forget();
      slot.solver->share_budget();
    }
    return *slot.solver;
  }

 private:
  struct Slot {
    const AnyGame* game = nullptr;
    std::unique_ptr<Solver> solver;
    bool solves_whole_games = false;
  };

  const Registry& registry_;
  SolvedPositions& solved_;
  SolverLimits limits_;
  std::vector<Slot> slots_;
};

}  // namespace pitlab::internal
