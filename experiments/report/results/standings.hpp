// Internal. ratings.csv, rating_differences.csv and first_move_elo.csv, and what is said of them.
#pragma once

#include <pitlab/experiments/report/results/rated_field.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

class Standings {
 public:
  // Without `shows_elo` the ratings are only written, for a kind that has an Elo figure of its own.
  Standings(bool shows_elo, Report& report);

  void add(const RatedField& field);
  // Sums up several rule sets.
  void finish();

 private:
  void write_tables(const RatedField& field);
  void present_leader(const RatedField& field, Section& section);

  bool shows_elo_;
  Report& report_;
  Table leaders_;
  std::map<std::string, int> leads_;
};

}  // namespace pitlab::internal
