// Internal. Is the game fair, as one pairing plays it?
#pragma once

#include <pitlab/experiments/report/measures/exact_values.hpp>
#include <pitlab/experiments/report/results/results.hpp>

namespace pitlab::internal {

// Three ways to measure how the first player does, from the most direct.
enum class FairnessMeasure { kScore, kWithoutLimit, kRoundOne };

inline const char* name_of(FairnessMeasure measure) {
  return std::array{"score", "score_without_limit", "round_one_score"}[static_cast<int>(measure)];
}

struct Fairness {
  enum class Verdict { kFirst, kSecond, kNoEdgeFound, kNone };

  PairingKey key;
  Estimate score;
  std::optional<Estimate> round_one{};
  // By the Markov chain, if it has data enough.
  std::optional<Estimate> without_limit{};
  // Of a match of several rounds; otherwise 0.
  double share_decided_by_limit = 0;

  // Then the score mostly measures who started the last round.
  [[nodiscard]] bool limit_bound() const { return share_decided_by_limit > 0.05; }
  [[nodiscard]] Verdict verdict() const;
  // Where the limit decides little, the score is also the score without it.
  [[nodiscard]] std::optional<Estimate> by(FairnessMeasure measure) const;
};

// Writes advantage.csv.
void report_advantage(const Tally& tally, const std::vector<Fairness>& pairings,
                      const std::vector<ExactValues>& exact, Report& report);

}  // namespace pitlab::internal
