// Internal. Reports a tuning run: its trials, the recommended values and the validated gain.
#pragma once

#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>

namespace pitlab::internal {

std::unique_ptr<Reporter> make_tune_reporter(const Reporter::Context& context);

}  // namespace pitlab::internal
