// Internal. The fresh games that alone say what a tune or a training gained.
#pragma once

#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

Interval elo_of(const PairingResults& results);

// Fails for an opponent in the config who has one of these names.
void reserve_names(const ConfigReader& reader, const Config& config,
                   const std::array<std::string, 2>& labels);

class Validation {
 public:
  // The agent's labels, after and before.
  explicit Validation(std::array<std::string, 2> labels) : labels_(std::move(labels)) {}

  void add(const GamePair& pair, std::size_t opening) {
    add_pair(results_[pair[0].players[0] == labels_[0] ? 0 : 1], pair, opening);
  }
  // Adds `improved` and `elo_gain` to the summary, and findings to the section.
  void report(const StoredRun& run, bool complete, const std::string& section,
              Report& report) const;

 private:
  std::array<std::string, 2> labels_;
  std::array<PairingResults, 2> results_{PairingResults(), PairingResults()};
};

}  // namespace pitlab::internal
