// Internal. Validation: after tuning or training, the resulting agent plays fresh games. Only those
// games give the reported gain, since the games that shaped the agent would overstate it.
#pragma once

#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/report/results/results.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

// The agent's Elo lead over its opponents.
Interval elo_of(const PairingResults& results);

// Throws InputError if one of the config's "opponents" has one of these labels.
void refuse_reserved_labels(const ConfigReader& reader, const Config& config,
                            const std::array<std::string, 2>& labels);

class Validation {
 public:
  // `labels` names the resulting agent, then the original one.
  Validation(const StoredRun& run, std::array<std::string, 2> labels)
      : run_(run), labels_(std::move(labels)) {
    for (auto& results : results_) results.resize(run.games().size(), PairingResults());
  }

  void add(const GamePair& pair, std::size_t opening) {
    add_pair(results_[pair[0].players[0] == labels_[0] ? 0 : 1][run_.rule_set_of(pair[0])], pair,
             opening);
  }
  // The resulting agent's gain in Elo under one rule set.
  [[nodiscard]] Interval gain_in(std::size_t rule_set) const { return gain_over(rule_set, 1); }
  // Adds `improved` and `elo_gain` to the summary. Returns the verdict in words if the validation
  // is complete. `result` and `original` name the two agents there.
  std::optional<std::string> report(bool complete, const std::string& result,
                                    const std::string& original, Report& report);
  // Adds a finding to the section if validation_games was raised.
  void note_extension(const std::string& section, Report& report) const;
  // The original agent is rated 0, and the resulting one is rated by the reported gain.
  [[nodiscard]] RatingOptions rating_options() const {
    return {.anchor = 1,
            .shown = false,
            .measured_lead = gain_,
            .introduction = "These are the validation games."};
  }

 private:
  // The gain in the mean score over `count` rule sets, from the `first` on.
  [[nodiscard]] Interval gain_over(std::size_t first, std::size_t count) const;

  const StoredRun& run_;
  std::array<std::string, 2> labels_;
  std::array<std::vector<PairingResults>, 2> results_;  // By label, and then by rule set.
  std::optional<Interval> gain_;
};

}  // namespace pitlab::internal
