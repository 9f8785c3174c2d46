// Internal. Exact values under `pie` and `komi`, which follow from those of the plain game.
#pragma once

#include <pitlab/agents/solver.hpp>

namespace pitlab::internal {

// `plain` solves the plain game, and is itself returned unless `game` has the pie rule or komi.
std::unique_ptr<Solver> for_variant(const AnyGame& game, std::unique_ptr<Solver> plain);

}  // namespace pitlab::internal
