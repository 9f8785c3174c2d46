#include <pitlab/experiments/statistics/interval.hpp>
#include <pitlab/experiments/statistics/sprt.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

namespace pitlab::internal {
namespace {

using Pentanomial = std::array<double, 5>;  // One value for each score of a pair of games.

constexpr Pentanomial kPairScores{0, 0.25, 0.5, 0.75, 1};
// Normalized Elo for each standard deviation of a pair's score above one half.
constexpr double kNormalizedEloPerDeviation = std::numbers::sqrt2 * kEloPerLogit;

std::pair<double, double> mean_and_variance(const Pentanomial& pdf) {
  const double mean = std::inner_product(pdf.begin(), pdf.end(), kPairScores.begin(), 0.0);
  double variance = 0;
  for (int i = 0; i < 5; ++i) variance += pdf[i] * std::pow(kPairScores[i] - mean, 2);
  return {mean, variance};
}

// Returns the maximum likelihood estimate (MLE) of the distribution, given that `terms` has mean
// zero. It is observed / (1 + x * terms) for a Lagrange multiplier x. Bisection finds x, because an
// unseen outcome puts x next to a pole, where Newton's steps are tiny even far from the root.
Pentanomial mle_with_zero_mean(const Pentanomial& observed, const Pentanomial& terms) {
  double low = -1 / std::ranges::max(terms);
  double high = -1 / std::ranges::min(terms);
  double x = 0;
  while (high - low > 1e-15 * (1 + std::abs(x))) {
    double mean = 0;
    for (int i = 0; i < 5; ++i) mean += observed[i] * terms[i] / (1 + x * terms[i]);
    if (mean > 0) {
      low = x;
    } else {
      high = x;
    }
    x = (low + high) / 2;
  }
  Pentanomial pdf{};
  for (int i = 0; i < 5; ++i) pdf[i] = observed[i] / (1 + x * terms[i]);
  return pdf;
}

Pentanomial mle_with_elo(const Pentanomial& observed, double elo) {
  Pentanomial terms = kPairScores;
  for (double& term : terms) term -= score_of_elo(elo);
  return mle_with_zero_mean(observed, terms);
}

// The constraint on normalized Elo is nonlinear, so it is linearised at each estimate in turn.
Pentanomial mle_with_normalized_elo(const Pentanomial& observed, double elo) {
  const double deviations = elo / kNormalizedEloPerDeviation;
  Pentanomial pdf{0.2, 0.2, 0.2, 0.2, 0.2};
  for (int iteration = 0; iteration < 30; ++iteration) {
    const auto [mean, variance] = mean_and_variance(pdf);
    Pentanomial terms{};
    for (int i = 0; i < 5; ++i) {
      terms[i] = kPairScores[i] - 0.5 -
                 deviations * std::sqrt(variance) *
                     (1 + std::pow(kPairScores[i] - mean, 2) / variance) / 2;
    }
    const Pentanomial before = std::exchange(pdf, mle_with_zero_mean(observed, terms));
    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-10; };
    if (std::ranges::equal(pdf, before, close)) break;
  }
  return pdf;
}

}  // namespace

double normalized_elo(const PairCounts& counts) {
  const double pairs = std::accumulate(counts.begin(), counts.end(), 0.0);
  Pentanomial pdf{};
  for (int i = 0; i < 5; ++i) pdf[i] = static_cast<double>(counts[i]) / pairs;
  const auto [mean, variance] = mean_and_variance(pdf);
  return kNormalizedEloPerDeviation * (mean - 0.5) /
         std::sqrt(std::max(variance, kPseudoClusters / 4 / pairs));
}

double SprtSettings::lower_bound() const { return std::log(beta / (1 - alpha)); }
double SprtSettings::upper_bound() const { return std::log((1 - beta) / alpha); }

double log_likelihood_ratio(const PairCounts& counts, const SprtSettings& settings) {
  // A count of zero is read as a thousandth, which keeps every outcome possible.
  Pentanomial observed{};
  for (int i = 0; i < 5; ++i) observed[i] = std::max(static_cast<double>(counts[i]), 1e-3);
  const double pairs = std::accumulate(observed.begin(), observed.end(), 0.0);
  for (double& share : observed) share /= pairs;
  const auto mle = settings.normalized ? mle_with_normalized_elo : mle_with_elo;
  const Pentanomial under_h0 = mle(observed, settings.elo0);
  const Pentanomial under_h1 = mle(observed, settings.elo1);
  double sum = 0;
  for (int i = 0; i < 5; ++i) sum += observed[i] * std::log(under_h1[i] / under_h0[i]);
  return pairs * sum;
}

// The ratio is taken for a Brownian motion, whose mean time to reach a bound is Wald's. Its drift
// depends on the true score, so the times are averaged over that score's posterior.
double likely_pairs_left(const PairCounts& counts, const SprtSettings& settings) {
  constexpr int kQuantiles = 10;
  const double pairs = std::accumulate(counts.begin(), counts.end(), 0.0);
  const double llr = pairs > 0 ? log_likelihood_ratio(counts, settings) : 0;
  const double to_h0 = llr - settings.lower_bound();
  const double to_h1 = settings.upper_bound() - llr;
  if (to_h0 <= 0 || to_h1 <= 0) return 0;
  Pentanomial pdf{};
  for (int i = 0; i < 5; ++i) pdf[i] = (static_cast<double>(counts[i]) + 0.4) / (pairs + 2);
  const auto [mean, variance] = mean_and_variance(pdf);
  const auto score_at = [&, deviation = std::sqrt(variance)](double elo) {
    return settings.normalized ? 0.5 + elo * deviation / kNormalizedEloPerDeviation
                               : score_of_elo(elo);
  };
  const double gap = score_at(settings.elo1) - score_at(settings.elo0);
  const double middle = score_at(settings.elo0) + gap / 2;
  // People set the hypotheses about as far apart as the lead that they expect.
  const double precision = pairs / variance + 1 / (gap * gap);
  double log_total = 0;
  for (int i = 0; i < kQuantiles; ++i) {
    const double lead = (mean - middle) * pairs / variance / precision +
                        normal_quantile((i + 0.5) / kQuantiles) / std::sqrt(precision);
    // The ratio drifts towards one bound, and may still end at the other.
    const auto [ahead, behind] = lead > 0 ? std::pair(to_h1, to_h0) : std::pair(to_h0, to_h1);
    const double speed = std::max(std::abs(lead), 1e-6 * gap);
    const double arrives =
        std::expm1(-2 * speed / gap * behind) / std::expm1(-2 * speed / gap * (ahead + behind));
    log_total += std::log((arrives * ahead - (1 - arrives) * behind) * variance / (speed * gap));
  }
  return std::exp(log_total / kQuantiles);
}

void SequentialTest::add(int half_points, std::uint64_t fingerprint) {
  const std::int64_t games = std::ssize(first_fingerprints_);
  std::uint64_t& first = first_fingerprints_[pairs_ % games];
  if (pairs_ < games) first = fingerprint;
  ++pairs_;
  varied_ = varied_ || fingerprint != first;
  ++counts_.at(half_points);
  if (pairs_ % games == 0) llr_ = log_likelihood_ratio(counts_, settings_);
}

SequentialTest::Verdict SequentialTest::verdict() const {
  if (!finished() || only_repeats()) return Verdict::kUndecided;
  return llr_ > 0 ? Verdict::kH1 : Verdict::kH0;
}

std::string SequentialTest::gauge() const {
  const double low = settings_.lower_bound();
  const double high = settings_.upper_bound();
  std::string track(15, '-');
  track[std::lround(14 * std::clamp((llr_ - low) / (high - low), 0.0, 1.0))] = '#';
  return fmt::format("H0 {:.2f} [{}] {:.2f} H1, LLR {:.2f},", low, track, high, llr_);
}

}  // namespace pitlab::internal
