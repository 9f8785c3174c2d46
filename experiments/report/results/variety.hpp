// Internal. Warns where a pairing's games are too much alike for their number to help.
#pragma once

#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

void warn_of_little_variety(const Tally& tally, Report& report);

}  // namespace pitlab::internal
