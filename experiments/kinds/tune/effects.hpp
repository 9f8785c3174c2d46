// Internal. What a response surface says about each parameter, and about pairs of them, while the
// others have their recommended values. All is in Elo, with 95% intervals.
#pragma once

#include <pitlab/experiments/kinds/tune/surface.hpp>
#include <pitlab/experiments/statistics/interval.hpp>

namespace pitlab::internal {

// The interval is simultaneous for so many `comparisons`, by Bonferroni's correction.
Interval elo_lead(const Surface& surface, const Eigen::VectorXd& difference,
                  double comparisons = 1);

struct Importance {
  Interval elo;    // Between the parameter's best and worst values. From kEloLimit up, the upper
                   // bound is none.
  double p_value;  // Of the hypothesis that all its values are equally strong.
};

// A parameter that `best` switches off is judged as it would be if it were on.
Importance importance_of(const Surface& surface, const Point& best, std::size_t parameter,
                         std::span<const double> coordinates);

// The best point for the one rule set in `settings`, and its lead there over the `common` best.
std::pair<Point, Interval> own_best(const std::vector<Parameter>& parameters,
                                    const std::vector<Trial>& trials,
                                    const Surface::Settings& settings, const Point& common);

// How much more a change of one parameter gains at one value of another than at a second.
struct Interaction {
  struct Change {
    std::size_t parameter;
    double from;  // Both are coordinates.
    double to;
  };

  std::array<Change, 2> changes;
  Interval elo;  // The gain of both changes together, less the gain of each alone.
};

// One for each pair of parameters that the surface can judge, strongest first. A range changes
// across the values that the trials favoured.
std::vector<Interaction> interactions_of(const Surface& surface, const Point& best);

}  // namespace pitlab::internal
