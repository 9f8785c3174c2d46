#include <pitlab/experiments/statistics/interval.hpp>

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pitlab::internal {
namespace {

// Long double would be several times slower, for digits that nobody prints.
using PlainDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

Estimate Estimate::of(std::span<const Sample> samples) {
  double total = 0;
  double count = 0;
  double squared_counts = 0;
  for (const Sample& sample : samples) {
    total += sample.copies * sample.total;
    count += sample.copies * sample.count;
    squared_counts += sample.copies * sample.count * sample.count;
  }
  Estimate estimate;
  if (count == 0) return estimate;
  estimate.mean = total / count;
  for (const Sample& sample : samples) {
    estimate.variance +=
        sample.copies * std::pow((sample.total - sample.count * estimate.mean) / count, 2);
  }
  estimate.samples = count * count / squared_counts;
  estimate.freedom = std::max(estimate.samples - 1, 0.0);
  return estimate;
}

double guarded_variance_share(double observed, double samples, double evenness) {
  return (samples * evenness * observed + kImaginedSamples) /
         ((samples - 1) * evenness + kImaginedSamples);
}

double t_quantile(double freedom, double confidence) {
  return quantile(boost::math::students_t_distribution<double, PlainDouble>(freedom),
                  0.5 + confidence / 2);
}

double chi_squared_tail(double statistic, double freedom) {
  return cdf(complement(boost::math::chi_squared_distribution<double, PlainDouble>(freedom),
                        std::max(statistic, 0.0)));
}

Interval share_interval(const Estimate& estimate, double confidence) {
  if (estimate.samples == 0) return {std::numeric_limits<double>::quiet_NaN(), 0, 1};
  const double p = estimate.mean;
  const double largest = p * (1 - p);
  const double observed = largest > 0 ? estimate.variance * estimate.samples / largest : 0;
  const double trials =
      estimate.samples / guarded_variance_share(observed, estimate.samples, 4 * largest);
  // Wilson's interval, for that many trials.
  const double k =
      std::pow(t_quantile(estimate.freedom + kImaginedSamples, confidence), 2) / trials;
  const double reach = std::sqrt(k * largest + k * k / 4);
  return {p, std::clamp((p + k / 2 - reach) / (1 + k), 0.0, p),
          std::clamp((p + k / 2 + reach) / (1 + k), p, 1.0)};
}

Interval share_of(double count, double cases) {
  if (cases == 0) return {NAN, NAN, NAN};
  return share_interval(Estimate::of(std::array{Sample{1, 1, count}, Sample{0, 1, cases - count}}));
}

Interval mean_interval(const Estimate& estimate) {
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  if (estimate.samples == 0) return {kUnknown, kUnknown, kUnknown};
  if (estimate.freedom < 0.5) return {estimate.mean, kUnknown, kUnknown};
  const double reach =
      t_quantile(estimate.freedom) * std::sqrt(estimate.variance * (1 + 1 / estimate.freedom));
  return {estimate.mean, estimate.mean - reach, estimate.mean + reach};
}

Interval difference(const Interval& a, const Interval& b) {
  const double value = a.value - b.value;
  return {value, value - std::hypot(a.value - a.low, b.high - b.value),
          value + std::hypot(a.high - a.value, b.value - b.low)};
}

Interval mean_of(std::span<const Interval> intervals) {
  double sum = 0;
  double below = 0;
  double above = 0;
  for (const auto& [value, low, high] : intervals) {
    sum += value;
    below = std::hypot(below, value - low);
    above = std::hypot(above, high - value);
  }
  const auto count = static_cast<double>(intervals.size());
  return {sum / count, (sum - below) / count, (sum + above) / count};
}

std::vector<Interval> ranks_by_nearness(std::span<const Interval> intervals, double target) {
  std::vector<Interval> distances;
  for (const auto& [value, low, high] : intervals) {
    distances.push_back({std::abs(value - target), std::max({low - target, target - high, 0.0}),
                         std::max(high - target, target - low)});
  }
  std::vector<Interval> ranks;
  for (const Interval& own : distances) {
    Interval& rank = ranks.emplace_back(Interval{1, 1, static_cast<double>(distances.size())});
    for (const Interval& other : distances) {
      rank.value += other.value < own.value - 1e-12 ? 1 : 0;
      rank.low += other.high < own.low ? 1 : 0;
      rank.high -= other.low > own.high ? 1 : 0;
    }
  }
  return ranks;
}

double score_of_elo(double elo) { return 1 / (1 + std::exp(-elo / kEloPerLogit)); }

double elo_of_score(double score) {
  return std::clamp(kEloPerLogit * std::log(score / (1 - score)), -kEloLimit, kEloLimit);
}

Interval elo_interval(const Interval& score, double games) {
  const double least = 0.5 / (games + 1);
  return {elo_of_score(std::clamp(score.value, least, 1 - least)), elo_of_score(score.low),
          elo_of_score(score.high)};
}

double likelihood_of_superiority(const Estimate& estimate) {
  // The floor is the scatter of the two imagined samples alone.
  const double variance =
      std::max(estimate.variance, kImaginedSamples / 4 / (estimate.samples * estimate.samples));
  return 0.5 * std::erfc((0.5 - estimate.mean) / std::sqrt(2 * variance));
}

}  // namespace pitlab::internal
