// Internal. The first player's advantage in each pairing, and how it differs between rule sets.
#pragma once

#include <pitlab/experiments/report/measures/exact_values.hpp>
#include <pitlab/experiments/report/results/results.hpp>

namespace pitlab::internal {

// Measures of the first player's score, best first: as played, as the Markov chain predicts it
// without a round limit, and in the first round alone.
enum class FairnessMeasure { kScore, kWithoutLimit, kRoundOne };

inline const char* name_of(FairnessMeasure measure) {
  return std::array{"score", "score_without_limit", "round_one_score"}[static_cast<int>(measure)];
}

inline const char* in_words(FairnessMeasure measure) {
  return std::array{"score", "predicted score without a round limit",
                    "round-one score"}[static_cast<int>(measure)];
}

struct Fairness {
  // Whom the score favours, if it says.
  enum class Verdict { kFirst, kSecond, kNoEdgeFound, kNone, kOpeningsDiffer, kEndless };

  PairingKey key;
  Estimate score;  // The first player's, as are `round_one` and `without_limit`.
  std::optional<Estimate> round_one{};
  std::optional<Estimate> without_limit{};  // Missing if the Markov chain has too little data.
  double share_decided_by_limit = 0;        // Stays 0 unless a match has several rounds.
  bool openings_differ = false;             // The data separate two openings, which `score` pools.
  bool is_endless = false;                  // Without a round limit, matches would not end.
  bool repeats_one_game = false;            // Self-play gave the same moves every time.
  std::string match_finding{};              // On round one and the Markov chain, if there is one.

  // If the round limit decides many matches, the score mostly shows who started the last round.
  [[nodiscard]] bool limit_dominates() const {
    return share_decided_by_limit > kMaxShareDecidedByLimit;
  }
  [[nodiscard]] Verdict verdict() const;
  static Verdict verdict_of(const Interval& score);
  // If the limit decides few matches, `score` stands in for a missing `without_limit`.
  [[nodiscard]] std::optional<Estimate> estimate(FairnessMeasure measure) const;
  // A table's cell for the score without a round limit, or the reason that there is none.
  [[nodiscard]] std::string without_limit_text() const;
};

// The best measure that all of these pairings have.
FairnessMeasure common_measure(std::span<const Fairness* const> pairings);

// Writes advantage.csv.
void report_advantage(const Tally& tally, const std::vector<Fairness>& pairings,
                      const std::vector<ExactValues>& exact, Report& report);

// A pairing's first-player score under its rule set, minus that under the rule set `baseline`.
struct RuleDifference {
  PairingKey key;
  std::size_t baseline;
  FairnessMeasure measure;
  Interval change{};
  std::string_view caveat{};  // Why the measure may miss what the rules change, or empty.

  [[nodiscard]] bool significant() const { return change.low > 0 || change.high < 0; }
};

// Compares each pairing across the rule sets of a game, and writes rule_differences.csv.
std::vector<RuleDifference> report_rule_differences(const GameList& games, const Tally& tally,
                                                    const std::vector<Fairness>& pairings,
                                                    Report& report);

}  // namespace pitlab::internal
