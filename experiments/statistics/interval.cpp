#include <pitlab/experiments/statistics/interval.hpp>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace pitlab::internal {

// Boost's default, long double, is several times slower, for digits that are never printed.
using DoublePolicy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

Estimate Estimate::from_clusters(std::span<const SampleCluster> clusters) {
  double total = 0;
  double count = 0;
  double squared_counts = 0;
  for (const SampleCluster& cluster : clusters) {
    total += cluster.copies * cluster.total;
    count += cluster.copies * cluster.count;
    squared_counts += cluster.copies * cluster.count * cluster.count;
  }
  Estimate estimate;
  if (count == 0) return estimate;
  estimate.mean = total / count;
  for (const SampleCluster& cluster : clusters) {
    estimate.variance +=
        cluster.copies * std::pow((cluster.total - cluster.count * estimate.mean) / count, 2);
  }
  estimate.effective_size = count * count / squared_counts;
  estimate.dof = std::max(estimate.effective_size - 1, 0.0);
  return estimate;
}

double smoothed_variance_ratio(double observed, double clusters, double evenness) {
  return (clusters * evenness * observed + kPseudoClusters) /
         ((clusters - 1) * evenness + kPseudoClusters);
}

double t_quantile(double dof, double confidence) {
  return quantile(boost::math::students_t_distribution<double, DoublePolicy>(dof),
                  0.5 + confidence / 2);
}

double normal_quantile(double confidence) {
  return quantile(boost::math::normal_distribution<double, DoublePolicy>(), 0.5 + confidence / 2);
}

Interval wilson_interval(const Estimate& estimate, double confidence) {
  if (estimate.effective_size == 0) return {NAN, 0, 1};
  const double p = estimate.mean;
  const double max_variance = p * (1 - p);
  const double observed =
      max_variance > 0 ? estimate.variance * estimate.effective_size / max_variance : 0;
  const double trials =
      estimate.effective_size /
      smoothed_variance_ratio(observed, estimate.effective_size, 4 * max_variance);
  const double k = std::pow(t_quantile(estimate.dof + kPseudoClusters, confidence), 2) / trials;
  const double half_width = std::sqrt(k * max_variance + k * k / 4);
  return {p, std::clamp((p + k / 2 - half_width) / (1 + k), 0.0, p),
          std::clamp((p + k / 2 + half_width) / (1 + k), p, 1.0)};
}

Interval binomial_interval(double successes, double trials) {
  if (trials == 0) return kNoInterval;
  return wilson_interval(Estimate::from_clusters(
      std::array{SampleCluster{1, 1, successes}, SampleCluster{0, 1, trials - successes}}));
}

Interval mean_interval(const Estimate& estimate) {
  if (estimate.effective_size == 0) return kNoInterval;
  if (estimate.dof < 0.5) return {estimate.mean, NAN, NAN};
  const double half_width =
      t_quantile(estimate.dof) * std::sqrt(estimate.variance * (1 + 1 / estimate.dof));
  return {estimate.mean, estimate.mean - half_width, estimate.mean + half_width};
}

Interval difference(const Interval& a, const Interval& b) {
  const double value = a.value - b.value;
  return {value, value - std::hypot(a.value - a.low, b.high - b.value),
          value + std::hypot(a.high - a.value, b.value - b.low)};
}

Interval mean_of_intervals(std::span<const Interval> intervals) {
  if (intervals.size() == 1) return intervals[0];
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

Interval slope_of_intervals(std::span<const double> xs, std::span<const Interval> intervals) {
  const auto count = static_cast<double>(xs.size());
  const double mean = std::accumulate(xs.begin(), xs.end(), 0.0) / count;
  double squares = 0;
  for (const double x : xs) squares += (x - mean) * (x - mean);
  std::vector<Interval> terms;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const double weight = count * (xs[i] - mean) / squares;
    const auto [low, high] = std::minmax({weight * intervals[i].low, weight * intervals[i].high});
    terms.push_back({weight * intervals[i].value, low, high});
  }
  return mean_of_intervals(terms);
}

// The interval holds every x at which the band between the scores' own bounds holds one half.
Interval crossing_of_half(std::span<const double> xs, std::span<const Interval> scores) {
  constexpr int kSteps = 1000;
  std::vector<double> crossings;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (scores[i].value == 0.5) crossings.push_back(xs[i]);
    if (i + 1 == xs.size()) break;
    const Interval& a = scores[i];
    const Interval& b = scores[i + 1];
    if ((a.value - 0.5) * (b.value - 0.5) < 0)
      crossings.push_back(std::lerp(xs[i], xs[i + 1], (0.5 - a.value) / (b.value - a.value)));
    // A straight line says less, the more the score changes. A jump from 1 to 0 may be anywhere.
    const double slack = std::pow(std::abs(b.value - a.value), 3);
    for (int step = 0; step <= kSteps; ++step) {
      const double t = static_cast<double>(step) / kSteps;
      if (std::lerp(a.low, b.low, t) - slack > 0.5 || std::lerp(a.high, b.high, t) + slack < 0.5)
        continue;
      low = std::min(low, std::lerp(xs[i], xs[i + 1], t));
      high = std::max(high, std::lerp(xs[i], xs[i + 1], t));
    }
  }
  if (crossings.empty()) return kNoInterval;
  const double value =
      std::midpoint(crossings[(crossings.size() - 1) / 2], crossings[crossings.size() / 2]);
  const auto allows_half = [](const Interval& score) {
    return score.low <= 0.5 && score.high >= 0.5;
  };
  return {value, allows_half(scores.front()) ? NAN : std::min(low, value),
          allows_half(scores.back()) ? NAN : std::max(high, value)};
}

std::vector<Interval> ranks_by_distance(std::span<const Interval> intervals, double target) {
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
  const double min_score = 0.5 / (games + 1);
  return {elo_of_score(std::clamp(score.value, min_score, 1 - min_score)), elo_of_score(score.low),
          elo_of_score(score.high)};
}

double likelihood_of_superiority(const Estimate& estimate) {
  // The lower limit is the variance that the two pseudo-clusters would give alone.
  const double variance = std::max(
      estimate.variance, kPseudoClusters / 4 / (estimate.effective_size * estimate.effective_size));
  return 0.5 * std::erfc((0.5 - estimate.mean) / std::sqrt(2 * variance));
}

}  // namespace pitlab::internal
