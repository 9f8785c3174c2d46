// Internal. What a training writes: its network and agent, the learning curve, and the gain.
#pragma once

#include <pitlab/experiments/kind.hpp>

namespace pitlab::internal {

std::unique_ptr<Reporter> make_train_reporter(const Reporter::Context& context);

}  // namespace pitlab::internal
