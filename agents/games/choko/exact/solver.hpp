// Internal. Choko's solver. It probes the endgame tables, and above them tries to prove a result by
// an iterative-deepening AND/OR search within a node budget. Values are for the first player.
#pragma once

#include <pitlab/agents/solver.hpp>

namespace pitlab::internal::choko {

std::unique_ptr<Solver> make_solver(const AnyGame& game, const SolverLimits& limits);

}  // namespace pitlab::internal::choko
