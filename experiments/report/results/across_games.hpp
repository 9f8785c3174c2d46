// Internal. The table of agents by games, with which a run of several games leads: across_games.csv
// and across_games.tex. Each game weighs the same, however often it was played or drawn.
#pragma once

#include <pitlab/experiments/report/results/rule_set_ratings.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

class AcrossGames {
 public:
  explicit AcrossGames(const Tally& tally) : tally_(tally) {}

  // Takes the rule sets in order.
  void add(const RuleSetRatings& ratings);
  void report(Report& report) const;

  struct Column {
    std::size_t rule_set;
    std::map<int, Interval> scores{};  // By agent, as are the ranks.
    std::map<int, double> ranks{};     // From 1. Agents that tie share the mean of their places.
    std::map<std::pair<int, int>, Interval> gaps{};  // In Elo, of an agent over a later one.
    bool from_ratings = false;  // Whether the scores are predicted, since not all agents met.
  };

 private:
  const Tally& tally_;
  std::vector<Column> columns_;
};

}  // namespace pitlab::internal
