// Internal. Writes ratings.csv, rating_differences.csv and first_move_elo.csv, and summarises them.
#pragma once

#include <pitlab/experiments/report/results/results.hpp>
#include <pitlab/experiments/report/results/rule_set_ratings.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

class Standings {
 public:
  Standings(const Tally& tally, RatingOptions options, Report& report);

  void add(const RuleSetRatings& ratings);

 private:
  void write_tables(const RuleSetRatings& ratings);
  void report_first_move(const RuleSetRatings& ratings, Section& section);
  void present_leader(const RuleSetRatings& ratings, Section& section);

  RatingOptions options_;
  Report& report_;
};

}  // namespace pitlab::internal
