// Internal. Which rules are fairest: fairness.csv and option_effects.csv.
#pragma once

#include <pitlab/experiments/kinds/analysis/rule_grid.hpp>
#include <pitlab/experiments/report/measures/measures.hpp>

namespace pitlab::internal {

void rank_rule_sets(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                    Report& report);

}  // namespace pitlab::internal
