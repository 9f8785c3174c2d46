// Internal. Who beat whom: pairings.csv, first_player.csv, ratings.csv and effort.csv, the
// standings, and their warnings.
#pragma once

#include <pitlab/experiments/results/tally.hpp>
#include <pitlab/experiments/tables/report.hpp>

namespace pitlab::internal {

// Goes through all the tally's groups. The anchor, a place among its labels, is rated 0.
void report_results(Tally& tally, std::optional<int> anchor, Report& report);

// The columns games, first_wins, draws and second_wins.
Row first_player_outcomes(const PairingResults& results);

}  // namespace pitlab::internal
