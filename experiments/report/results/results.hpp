// Internal. Who beat whom: pairings.csv, first_player.csv and effort.csv, and the standings.
#pragma once

#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

struct RatingView {
  // The place among the tally's labels of the agent rated 0. Without one, the mean is.
  std::optional<int> anchor{};
  bool shown = true;  // In the summary. The tables have the ratings in any case.
};

// By rule set and agent; not a number for one who met nobody.
using EloByRuleSet = std::vector<std::vector<double>>;

// Goes through all the tally's groups.
EloByRuleSet report_results(Tally& tally, const RatingView& view, Report& report);

// The columns games, first_wins, draws and second_wins.
Row first_player_outcomes(const PairingResults& results);

}  // namespace pitlab::internal
