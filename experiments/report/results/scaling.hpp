// Internal. How strength grows with budget: scaling.csv, and the Elo per doubling.
#pragma once

#include <pitlab/experiments/report/results/rated_field.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

class Scaling {
 public:
  Scaling(const Config& config, Report& report) : families_(config.families()), report_(report) {}

  void add(const RatedField& field);
  void finish();

 private:
  std::vector<Family> families_;
  Report& report_;
  Table slopes_;
  std::vector<Finding> findings_;
  std::vector<Display> by_amount_;
};

}  // namespace pitlab::internal
