// Internal. Which first moves are good: the summary's view of opening_scores.csv.
#pragma once

#include <pitlab/experiments/report/measures/measures.hpp>

namespace pitlab::internal {

void present_openings(const GameList& games, const Tally& tally, const Measures& measures,
                      Report& report);

}  // namespace pitlab::internal
