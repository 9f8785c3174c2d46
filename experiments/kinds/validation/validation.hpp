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
  explicit Validation(std::array<std::string, 2> labels) : labels_(std::move(labels)) {}

  void add(const GamePair& pair, std::size_t opening) {
    add_pair(results_[pair[0].players[0] == labels_[0] ? 0 : 1], pair, opening);
  }
  // Adds `improved` and `elo_gain` to the summary, and findings to the section. `original` names
  // the original agent in a sentence.
  void report(const StoredRun& run, bool complete, const std::string& section,
              const std::string& original, Report& report);
  // The original agent is rated 0, and the resulting one is rated by the reported gain.
  [[nodiscard]] RatingOptions rating_options() const { return {1, /*shown=*/false, gain_}; }

 private:
  std::array<std::string, 2> labels_;
  std::array<PairingResults, 2> results_{PairingResults(), PairingResults()};  // By label.
  std::optional<Interval> gain_;
};

}  // namespace pitlab::internal
