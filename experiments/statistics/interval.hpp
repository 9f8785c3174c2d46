// Internal. Means and confidence intervals (95% by default) of clustered observations. A cluster,
// such as all the games from one opening, is independent of the others. docs/statistics.md, which
// calls a cluster a "sample", has the formulas and the simulations that check them.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace pitlab::internal {

struct Interval {
  double value;
  double low;
  double high;
};

inline constexpr Interval kNoInterval{NAN, NAN, NAN};

// The sum and the number of the observations in one cluster.
struct SampleCluster {
  double total;
  double count;
  double copies = 1;  // A frequency weight: how many clusters had this total and count.
};

// A mean with its cluster-robust variance.
struct Estimate {
  double mean = 0;
  double variance = 0;        // The squared standard error of the mean.
  double effective_size = 0;  // Kish's effective number of clusters.
  double dof = 0;             // The degrees of freedom of the variance.

  static Estimate from_clusters(std::span<const SampleCluster> clusters);
};

// One imaginary cluster of wins and one of losses keep an estimated variance above zero.
inline constexpr double kPseudoClusters = 2;

// Returns the variance, with the pseudo-clusters, as a fraction of the largest possible: p(1 - p).
// `observed` is that fraction in the data alone, and `evenness` is 4p(1 - p).
double smoothed_variance_ratio(double observed, double clusters, double evenness);

// The two-sided quantile of Student's t, with `dof` degrees of freedom.
double t_quantile(double dof, double confidence = 0.95);
// The same for the normal distribution.
double normal_quantile(double confidence);

// Wilson's score interval for a mean from 0 to 1, adjusted for clustering.
Interval wilson_interval(const Estimate& estimate, double confidence = 0.95);
// Wilson's interval for independent trials. It is kNoInterval if there are none.
Interval binomial_interval(double successes, double trials);
// Student's t interval for an unbounded mean. With only one cluster, the bounds are NaN.
Interval mean_interval(const Estimate& estimate);
// The interval of a - b for independent estimates, by Newcombe's method.
Interval difference(const Interval& a, const Interval& b);
// The interval of the mean of independent estimates, by Newcombe's method.
Interval mean_of_intervals(std::span<const Interval> intervals);

// The same for the least-squares slope of the estimates against `xs`.
Interval slope_of_intervals(std::span<const double> xs, std::span<const Interval> intervals);
// Where the line through independent scores crosses one half. `xs` ascend. A bound is NaN if it
// lies beyond them, and all three are if the scores stay on one side.
Interval crossing_of_half(std::span<const double> xs, std::span<const Interval> scores);

// Ranks the estimates from 1, nearest to `target` first. If `intervals` are simultaneous confidence
// intervals, so are the intervals of the ranks.
std::vector<Interval> ranks_by_distance(std::span<const Interval> intervals, double target);

inline constexpr double kEloPerLogit = 173.71779276130073;  // 400 / ln 10
// Stands for "no limit" where an interval reaches a score of 0 or 1.
inline constexpr double kEloLimit = 2400;

double score_of_elo(double elo);
double elo_of_score(double score);
// Converts a score to Elo. A score of 0 or 1 is rated as if one more game had been drawn.
Interval elo_interval(const Interval& score, double games);
// The probability that the true score exceeds one half, by the normal approximation.
double likelihood_of_superiority(const Estimate& estimate);

}  // namespace pitlab::internal
