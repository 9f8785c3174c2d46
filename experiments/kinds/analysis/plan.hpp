// Internal. The schedule of an analysis. Each agent plays itself. If the round limit then leaves
// many matches undecided, further single rounds are played for the Markov chain, and stored as
// notes.
#pragma once

#include <pitlab/experiments/config/starter.hpp>
#include <pitlab/experiments/runner/schedule.hpp>

namespace pitlab::internal {

// Whether the report is to recommend a rule set. The last agent then also plays the first.
inline bool recommends_rules(const Config& config) {
  return config.has("recommend") && config.text("recommend") == "true";
}

std::vector<Starter> analysis_starters();

class AnalysisPlan final : public Schedule {
 public:
  explicit AnalysisPlan(const std::vector<Config>& configs);

  void play(Executor& executor) const override;
  [[nodiscard]] std::vector<ExtraRounds> extra_rounds(Store& store) const override;
};

}  // namespace pitlab::internal
