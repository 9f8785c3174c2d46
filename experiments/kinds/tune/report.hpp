// Internal. A tune's trials, its recommendation, and what the validation games say of it.
#pragma once

#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>

namespace pitlab::internal {

std::unique_ptr<Reporter> make_tune_reporter(const Reporter::Context& context);

}  // namespace pitlab::internal
