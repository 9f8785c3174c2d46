// Internal. Reports how strength grows with budget: scaling.csv, and the Elo gained per doubling. A
// family is a set of agents that differ only in the amount of one budget.
#pragma once

#include <pitlab/experiments/report/results/rule_set_ratings.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

class Scaling {
 public:
  Scaling(const Config& config, Report& report) : families_(config.families()), report_(report) {}

  void add(const RuleSetRatings& ratings);
  void finish();  // Adds the section to the summary, after the last rule set.

 private:
  std::vector<Family> families_;
  Report& report_;
  Table slopes_;
  std::vector<Finding> findings_;
  std::vector<CaptionedTable> amount_tables_;
};

}  // namespace pitlab::internal
