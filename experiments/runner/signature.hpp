// Internal. Fingerprints of how the stock agents play, by which a run knows a changed build.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

// Over the moves of fixed games, with endgame tables, for each stock agent in each stock game.
Signatures all_signatures(const Registry& registry);
// Only those that bear on an experiment.
Signatures signatures_of(const Experiment& experiment);

// The one number that format 1 stored: the nodes of a few fixed games between the stock agents.
std::uint64_t overall_signature(const Registry& registry);

}  // namespace pitlab::internal
