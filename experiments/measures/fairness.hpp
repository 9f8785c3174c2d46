// Internal. Is the game fair, and does the answer depend on the rules?
#pragma once

#include <pitlab/experiments/measures/exact_values.hpp>
#include <pitlab/experiments/results/results.hpp>

namespace pitlab::internal {

struct Fairness {
  enum class Verdict { kFirst, kSecond, kNoEdgeFound, kNone };

  PairingKey key;
  Estimate score;
  std::optional<Estimate> round_one{};
  // Of a match of several rounds; otherwise 0.
  double share_decided_by_limit = 0;

  // Then the score mostly measures who started the last round.
  [[nodiscard]] bool limit_bound() const { return share_decided_by_limit > 0.05; }
  [[nodiscard]] Verdict verdict() const;
};

// How a pairing's first player does under its rule set, less how he does under the baseline.
struct RuleDifference {
  PairingKey key;
  std::size_t baseline;
  bool by_round_one;
  Interval change;

  [[nodiscard]] bool significant() const { return change.low > 0 || change.high < 0; }
};

// These write advantage.csv and rule_differences.csv.
void report_advantage(const Tally& tally, const std::vector<Fairness>& pairings,
                      const std::vector<ExactValues>& exact, Report& report);
std::vector<RuleDifference> report_rule_differences(const GameList& games, const Tally& tally,
                                                    const std::vector<Fairness>& pairings,
                                                    Report& report);

}  // namespace pitlab::internal
