// Internal. Statistics of one pairing that apply to any game: length, branching, draws, material.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/experiments/report/measures/blocks.hpp>
#include <pitlab/experiments/report/measures/exact_values.hpp>
#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/store/replay.hpp>

namespace pitlab::internal {

// Writes one pairing's rows of the analysis tables.
struct PairingWriter {
  Row names;        // The columns game, agent and opponent, which start every row.
  double clusters;  // The effective number of independent clusters of games (see blocks.hpp).
  const ExactValues& exact;
  Report& report;

  void add(const std::string& table, const Row& row) const { report.add(table, {names, row}); }

  // Adds a row to game_stats.csv, unless the average has no cases. `interval` picks the method.
  void add_statistic(const char* name, const Average& average,
                     Interval (Average::*interval)(double) const) const;

  template <class Key>
  void add_distribution(const std::string& table, const std::string& key_column,
                        const Distribution<Key>& distribution) const {
    for (const auto& [key, count] : distribution.counts)
      add(table, {{key_column, key},
                  {"count", count.total_count()},
                  {"share", wilson_interval(ratio_estimate(count, distribution.cases, clusters))}});
  }
};

class GameStatistics {
 public:
  explicit GameStatistics(const AnyGame& game)
      : has_material_(game.has_material()), max_rounds_(game.max_rounds()) {}

  void add(GameIdAndBlock source, const GameRecord& record, const Replay& replay);
  void write(const PairingWriter& writer) const;
  [[nodiscard]] std::vector<std::string> findings(double clusters) const;

 private:
  // The sums over one block's games at one ply. A BlockSum for each ply would be too slow.
  struct MaterialSums {
    std::int64_t games = 0;
    std::int64_t player1 = 0;
    std::int64_t player2 = 0;
  };

  void write_material(const PairingWriter& writer) const;
  void add_material(int block, std::span<const TracedPly> plies);

  bool has_material_;
  int max_rounds_;
  Average margin_;
  Distribution<double> margins_;
  Average plies_;
  Average branching_;
  Average draws_;
  Average swaps_;
  Average lead_changes_;
  // Plies count from 1. A step moves a piece that is already on the board.
  Average first_step_ply_;
  Average first_capture_ply_;
  Distribution<std::string> end_reasons_;
  Distribution<int> plies_histogram_;
  std::vector<std::vector<MaterialSums>> material_;  // By block, then by row of material.csv.
};

}  // namespace pitlab::internal
