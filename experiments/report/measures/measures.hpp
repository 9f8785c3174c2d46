// Internal. Replays a run's games, for rounds.csv and the tables of an analysis.
#pragma once

#include <pitlab/experiments/report/measures/fairness.hpp>
#include <pitlab/experiments/report/measures/notable_games.hpp>
#include <pitlab/experiments/report/measures/opening_statistics.hpp>

namespace pitlab::internal {

struct Measures {
  std::vector<ExactValues> exact;  // By rule set.
  std::vector<Fairness> pairings{};
  // The next three have the same indices as `pairings`. Remarks are sentences for the summary, and
  // a game without rounds has empty round outcomes.
  std::vector<std::vector<std::string>> remarks{};
  std::vector<std::vector<OpeningScore>> openings{};
  std::vector<Row> round_outcomes{};
  std::vector<RuleDifference> differences{};
  NotableGames notable{};

  // An agent's self-play under a rule set, or null if it has no games yet.
  [[nodiscard]] const Fairness* self_play(std::size_t rule_set, int agent) const {
    const auto found = std::ranges::find_if(pairings, [&](const Fairness& one) {
      return one.key.game == rule_set && one.key.agent == agent && one.key.opponent == agent;
    });
    return found == pairings.end() ? nullptr : &*found;
  }
};

// Replays the games that `tally` has counted, and writes the tables into `report`.
Measures measure_run(StoredRun& run, const Plan& plan, Tally& tally, const EloByRuleSet& elos,
                     std::vector<ExactValues> exact, Report& report);

}  // namespace pitlab::internal
