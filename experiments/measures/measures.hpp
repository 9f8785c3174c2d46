// Internal. Replays a run's games, for rounds.csv and the tables that docs/analysis.md describes.
#pragma once

#include <pitlab/experiments/measures/fairness.hpp>

namespace pitlab::internal {

struct Measures {
  std::vector<Fairness> pairings;
  std::vector<std::vector<std::string>> remarks;  // More about each of those, in sentences.
  std::vector<RuleDifference> differences;
};

// `exact` has a place for each rule set. Only the games that the tally has seen are used.
Measures measure(StoredRun& run, const Plan& plan, Tally& tally,
                 const std::vector<ExactValues>& exact, Report& report);

}  // namespace pitlab::internal
