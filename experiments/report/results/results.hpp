// Internal. Reports what follows from results alone, without replaying games: pairings.csv,
// first_player.csv, effort.csv, the standings, and warnings about too little variety.
#pragma once

#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

struct RatingOptions {
  // The index in Tally::labels() of the agent rated 0. Without an anchor, the mean rating is 0.
  std::optional<int> anchor{};
  bool shown = true;  // Whether the summary shows ratings. The CSV tables always have them.
  std::optional<Interval> measured_lead{};  // Of agent 0 over agent 1, if the summary reports it.
  bool in_summary = true;                   // Whether the summary has standings at all.
  std::string introduction{};  // Replaces the sentence on the leader, where a verdict has that.
};

// Ratings by rule set and agent. An agent that had no opponent has NaN.
using EloByRuleSet = std::vector<std::vector<double>>;

// Reports every rule set, and leaves the tally at the last ones.
EloByRuleSet report_results(Tally& tally, const RatingOptions& options, Report& report);

// Returns the columns games, first_wins, draws and second_wins.
Row first_player_outcomes(const PairingResults& results);

}  // namespace pitlab::internal
