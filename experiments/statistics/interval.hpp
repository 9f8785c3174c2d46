// Internal. Estimates and intervals from samples whose parts are not independent.
// docs/statistics.md has the formulas, and the simulations that check them.
#pragma once

#include <span>
#include <vector>

namespace pitlab::internal {

struct Interval {
  double value;
  double low;
  double high;
};

// One independent sample, such as all the games from one opening.
struct Sample {
  double total;
  double count;
  double copies = 1;  // How many samples had just these figures.
};

// A mean, and how well the samples pin it down.
struct Estimate {
  double mean = 0;
  double variance = 0;  // Of the mean, as the scatter of the samples shows it.
  double samples = 0;   // Their effective number, which unequal sizes lower.
  double freedom = 0;   // The degrees of freedom of the variance.

  static Estimate of(std::span<const Sample> samples);
};

// Two imagined samples, one all wins and one all losses, keep a variance from being taken for
// zero. `observed` is the variance as a share of the largest possible; `evenness` is 4p(1 - p).
double guarded_variance_share(double observed, double samples, double evenness);
inline constexpr double kImaginedSamples = 2;

// The two-sided quantile of Student's t.
double t_quantile(double freedom, double confidence = 0.95);
// The chance that a chi-squared variable exceeds this.
double chi_squared_tail(double statistic, double freedom);

// For a score or a share, which lies from 0 to 1.
Interval share_interval(const Estimate& estimate, double confidence = 0.95);
// For so many of so many independent cases. With none, it is not a number.
Interval share_of(double count, double cases);
// For an unbounded mean. With one sample the ends are not numbers.
Interval mean_interval(const Estimate& estimate);
// For a - b, from independent intervals (Newcombe's method).
Interval difference(const Interval& a, const Interval& b);
// For the mean of independent estimates, in the same way.
Interval mean_of(std::span<const Interval> intervals);

// Ranks from 1, by distance from a target. If all the intervals hold together, so do the ranks'.
std::vector<Interval> ranks_by_nearness(std::span<const Interval> intervals, double target);

inline constexpr double kEloPerLogit = 173.71779276130073;  // 400 / ln 10
// Stands for "no limit" where an interval reaches a score of 0 or 1.
inline constexpr double kEloLimit = 2400;

double score_of_elo(double elo);
double elo_of_score(double score);
// A clean sweep is rated as if one more game had been drawn.
Interval elo_interval(const Interval& score, double games);
double likelihood_of_superiority(const Estimate& estimate);

}  // namespace pitlab::internal
