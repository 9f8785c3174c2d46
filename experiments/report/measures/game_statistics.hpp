// Internal. How the games of one pairing went, in any game.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/experiments/report/measures/blocks.hpp>
#include <pitlab/experiments/report/measures/exact_values.hpp>
#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/store/replay.hpp>

namespace pitlab::internal {

// What a pairing's rows need besides their own figures.
struct RowContext {
  Row names;       // Game, agent and opponent.
  double samples;  // The pairing's independent samples.
  const ExactValues& exact;
  Report& report;

  // Every table of the analysis starts with those three columns.
  void add(const std::string& table, const Row& row) const { report.add(table, {names, row}); }

  // A row of game_stats.csv, if there was any case.
  void add_statistic(const char* name, const Average& average,
                     Interval (Average::*interval)(double) const) const;

  template <class Key>
  void add_distribution(const std::string& table, const std::string& key_column,
                        const Distribution<Key>& distribution) const {
    for (const auto& [key, count] : distribution.counts)
      add(table, {{key_column, key},
                  {"count", count.count()},
                  {"share", distribution.share(count, samples)}});
  }
};

class GameStatistics {
 public:
  explicit GameStatistics(const AnyGame& game);

  void add(Source source, const GameRecord& record, const Replay& replay);
  void write(const RowContext& context) const;
  [[nodiscard]] std::vector<std::string> findings(double samples) const;

 private:
  // Plain sums, which lie side by side for a game's plies, since every ply adds to them.
  struct Material {
    std::int64_t games = 0;
    std::int64_t first = 0;
    std::int64_t lead = 0;
  };

  void write_material(const RowContext& context) const;
  void add_material(Source source, const Trace& trace);

  bool has_material_;

  Average plies_;
  Average branching_;
  Average draws_;
  Average lead_changes_;
  Average first_step_;
  Average first_capture_;
  Distribution<std::string> ends_;
  Distribution<int> lengths_;
  std::vector<std::vector<Material>> material_;  // By block, at the plies that are noted.
};

}  // namespace pitlab::internal
