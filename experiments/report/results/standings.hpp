// Internal. Writes ratings.csv, rating_differences.csv and first_move_elo.csv, and summarises them.
#pragma once

#include <pitlab/experiments/report/results/rule_set_ratings.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

class Standings {
 public:
  // Without `shows_elo` the summary omits ratings, for an experiment with an Elo figure of its own.
  Standings(bool shows_elo, Report& report);

  void add(const RuleSetRatings& ratings);
  // Adds an overview, if there were several rule sets.
  void finish();

 private:
  void write_tables(const RuleSetRatings& ratings);
  void report_first_move(const RuleSetRatings& ratings, Section& section);
  void present_leader(const RuleSetRatings& ratings, Section& section);

  bool shows_elo_;
  Report& report_;
  Table leaders_;
  std::map<std::string, int> times_leading_;
};

}  // namespace pitlab::internal
