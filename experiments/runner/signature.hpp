// Internal. Computes this build's signatures. Each is a hash of the moves that one stock agent
// makes in some fixed games, which agents/signature.hpp describes.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

// The signature of each stock agent in each stock game.
Signatures all_signatures(const Registry& registry);
// The signatures of the games and agents that an experiment uses.
Signatures signatures_of(const Experiment& experiment);

// One number that changes with any of the signatures. It is short enough for people to compare.
std::uint64_t combined_signature(const Signatures& signatures);

}  // namespace pitlab::internal
