// Internal. Runs searches and solvers for the web page. Each method emits results as it finds them,
// and throws Interrupted if it is stopped. Values are from the first player's point of view.
#pragma once

#include <pitlab/experiments/board/request.hpp>
#include <pitlab/experiments/board/single_entry_cache.hpp>

namespace pitlab::internal::board {

class Analyser {
 public:
  Analyser(const Registry& registry, const SolverLimits& limits)
      : registry_(registry), limits_(limits) {}

  // Emits the exact values of the position and of its legal moves, as they are proven.
  void exact_values(const Line& line, const Emit& emit);
  // Emits estimates of the legal moves' values, from alpha-beta with iterative deepening.
  void estimates(const Line& line, const Emit& emit);
  // Emits the review of the whole line, each time more complete.
  void review(const Line& line, std::size_t opening_plies, const Emit& emit);
  // Emits the opponent's move, or a random outcome at a chance node.
  void reply(const Line& line, const Spec& opponent, std::uint64_t seed, const Emit& emit);

 private:
  const Registry& registry_;
  SolverLimits limits_;
  // Whole games have their own solver, so that requests about one position need not wait.
  SingleEntryCache<Solver> position_solver_;
  SingleEntryCache<Solver> game_solver_;
  SingleEntryCache<Agent> estimator_;
  SingleEntryCache<Agent> opponent_;
};

}  // namespace pitlab::internal::board
