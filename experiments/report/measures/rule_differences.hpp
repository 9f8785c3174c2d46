// Internal. Does the first player's advantage depend on the rules?
#pragma once

#include <pitlab/experiments/report/measures/fairness.hpp>

namespace pitlab::internal {

// How a pairing's first player does under its rule set, less how he does under the baseline.
struct RuleDifference {
  PairingKey key;
  std::size_t baseline;
  FairnessMeasure measure;
  Interval change;
  std::string_view doubt;  // Why the measure may miss what the rules change, if it may.

  [[nodiscard]] bool significant() const { return change.low > 0 || change.high < 0; }
};

// Writes rule_differences.csv.
std::vector<RuleDifference> report_rule_differences(const GameList& games, const Tally& tally,
                                                    const std::vector<Fairness>& pairings,
                                                    Report& report);

}  // namespace pitlab::internal
