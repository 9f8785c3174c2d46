// Internal. The generalised sequential probability ratio test on pairs of games, after Michel Van
// den Bergh's notes for fishtest.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace pitlab::internal {

// The pentanomial counts: how many pairs of games gave the agent 0, 0.5, 1, 1.5 and 2 points.
using PairCounts = std::array<std::int64_t, 5>;

double normalized_elo(const PairCounts& counts);

struct SprtSettings {
  double elo0;          // The Elo gain under the null hypothesis, H0.
  double elo1;          // The Elo gain under the alternative, H1.
  bool normalized;      // Whether elo0 and elo1 are normalized Elo, and not logistic.
  double alpha = 0.05;  // The probability of wrongly accepting H1.
  double beta = 0.05;   // The probability of wrongly accepting H0.

  [[nodiscard]] double lower_bound() const;
  [[nodiscard]] double upper_bound() const;
};

// Beyond this normalized Elo, the maximum likelihood iteration has no feasible starting point.
inline constexpr double kMaxNormalizedElo = 230;

double log_likelihood_ratio(const PairCounts& counts, const SprtSettings& settings);
// A guess at how many more pairs the test will need, which is as likely to be twice too high as to
// be twice too low.
double likely_pairs_left(const PairCounts& counts, const SprtSettings& settings);

class SequentialTest {
 public:
  enum class Verdict { kUndecided, kH0, kH1 };

  // With several games, the pairs must take them in turn. The hypotheses are then about the mean
  // score, and the ratio moves only when every game has had its turn.
  explicit SequentialTest(const SprtSettings& settings, std::size_t games = 1)
      : settings_(settings), first_fingerprints_(games) {}

  // Adds a pair, worth 0 to 4 half points. Pairs with identical moves have equal fingerprints.
  void add(int half_points, std::uint64_t fingerprint);

  [[nodiscard]] bool finished() const {
    return llr_ <= settings_.lower_bound() || llr_ >= settings_.upper_bound();
  }
  // Whether each game has only repeated one pair. That is no evidence, so the test stays undecided.
  [[nodiscard]] bool only_repeats() const {
    return pairs_ > std::ssize(first_fingerprints_) && !varied_;
  }
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] double llr() const { return llr_; }
  [[nodiscard]] std::int64_t pairs() const { return pairs_; }
  // Draws the log-likelihood ratio (LLR) between its two bounds, for a progress bar.
  [[nodiscard]] std::string gauge() const;

 private:
  SprtSettings settings_;
  PairCounts counts_{};
  std::int64_t pairs_ = 0;
  double llr_ = 0;
  std::vector<std::uint64_t> first_fingerprints_;  // Of each game's first pair.
  bool varied_ = false;
};

}  // namespace pitlab::internal
