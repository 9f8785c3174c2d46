// Internal. Replays a run's games, for rounds.csv and the tables that docs/analysis.md describes.
#pragma once

#include <pitlab/experiments/report/measures/notable_games.hpp>
#include <pitlab/experiments/report/measures/opening_statistics.hpp>
#include <pitlab/experiments/report/measures/rule_differences.hpp>

namespace pitlab::internal {

struct Measures {
  std::vector<ExactValues> exact;  // By rule set.
  std::vector<Fairness> pairings{};
  // More about each of those: in sentences, and by opening.
  std::vector<std::vector<std::string>> remarks{};
  std::vector<std::vector<OpeningScore>> openings{};
  std::vector<RuleDifference> differences{};
  NotableGames notable{};
};

// Only the games that the tally has seen are used.
Measures measure(StoredRun& run, const Plan& plan, Tally& tally, const EloByRuleSet& elos,
                 std::vector<ExactValues> exact, Report& report);

}  // namespace pitlab::internal
