// Internal. Writes games.csv, which needs the games replayed for their margins.
#pragma once

#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

class GameTable {
 public:
  // The tally must have counted all the games.
  GameTable(const Tally& tally, Report& report);

  void operator()(std::span<const GameRecord> records, std::span<const Replay> replays) const;

 private:
  [[nodiscard]] CsvWriter& add(const GameRecord& game, std::size_t opening,
                               std::optional<double> margin) const;

  const Tally& tally_;
  CsvWriter& table_;
  bool has_budgets_;
};

}  // namespace pitlab::internal
