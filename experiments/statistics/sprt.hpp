// Internal. The generalised sequential probability ratio test on pairs of games, after Michel Van
// den Bergh's notes for fishtest.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace pitlab::internal {

// How many pairs gave 0, 0.5, 1, 1.5 and 2 points.
using PairCounts = std::array<std::int64_t, 5>;

double normalized_elo(const PairCounts& counts);

struct SprtSettings {
  double elo0;
  double elo1;
  bool normalized;
  double alpha = 0.05;
  double beta = 0.05;

  [[nodiscard]] double lower_bound() const;
  [[nodiscard]] double upper_bound() const;
};

// Beyond this the search for the likeliest distribution has no feasible start.
inline constexpr double kLargestNormalizedElo = 230;

double log_likelihood_ratio(const PairCounts& counts, const SprtSettings& settings);

class SequentialTest {
 public:
  enum class Verdict { kUndecided, kH0, kH1 };

  explicit SequentialTest(const SprtSettings& settings) : settings_(settings) {}

  // Pairs that are the same move for move have the same fingerprint.
  void add(int half_points, std::uint64_t fingerprint);

  [[nodiscard]] bool finished() const {
    return llr_ <= settings_.lower_bound() || llr_ >= settings_.upper_bound();
  }
  // One pair played again and again is no evidence, so it gets no verdict.
  [[nodiscard]] bool only_repeats() const { return pairs_ > 1 && !varied_; }
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] double llr() const { return llr_; }
  [[nodiscard]] std::int64_t pairs() const { return pairs_; }
  // Where it stands between the bounds, as text.
  [[nodiscard]] std::string gauge() const;

 private:
  SprtSettings settings_;
  PairCounts counts_{};
  std::int64_t pairs_ = 0;
  double llr_ = 0;
  std::uint64_t first_fingerprint_ = 0;
  bool varied_ = false;
};

}  // namespace pitlab::internal
