// Internal. A response surface: a quadratic logistic regression of score on the tuned parameters.
#pragma once

#include <pitlab/experiments/kinds/tune/parameter.hpp>
#include <pitlab/experiments/statistics/interval.hpp>
#include <pitlab/experiments/statistics/regression.hpp>

namespace pitlab::internal {

// The regression's terms, each a product of two factors. A factor is 1, a range's coordinate, or an
// indicator for any value of a list but the first. Interactions multiply different parameters.
class QuadraticTerms {
 public:
  QuadraticTerms(std::vector<Parameter> parameters, bool interactions);

  // Counts the terms without building them, since there may be too many.
  static double count(const std::vector<Parameter>& parameters, bool interactions);

  [[nodiscard]] Eigen::VectorXd at(const Point& point) const;
  [[nodiscard]] Eigen::MatrixXd design_matrix(const std::vector<Trial>& trials) const;
  [[nodiscard]] std::vector<int> involving(int parameter) const;  // Indices of terms.

 private:
  struct Factor {
    int parameter;  // -1 for the constant.
    int value;      // The index that an indicator tests; -1 for a coordinate.
  };

  std::vector<Parameter> parameters_;
  std::vector<Factor> factors_;
  std::vector<std::pair<int, int>> products_;  // For each term, two indices into `factors_`.
};

// The local regression of Coulom's CLOP (2011): fit, lower the weights of the points that are
// confidently worse than the mean, and fit again until the weights settle.
class LocalSurface {
 public:
  LocalSurface(const QuadraticTerms& terms, const std::vector<Trial>& trials);

  [[nodiscard]] const Regression& fit() const { return fit_; }
  [[nodiscard]] const Eigen::VectorXd& trial_weights() const { return weights_; }
  // The standard error of the trials' weighted mean strength, in logits.
  [[nodiscard]] double standard_error() const { return standard_error_; }
  [[nodiscard]] double log_weight(const Point& point) const;

 private:
  const QuadraticTerms& terms_;
  Regression fit_;
  Eigen::VectorXd weights_;
  double standard_error_ = 1;
  Eigen::MatrixXd log_weights_;  // A row of coefficients for each fit. A point takes the lowest.
};

// How strength responds to one parameter, with the others at their recommended values.
struct Response {
  struct Sample {
    double coordinate;
    Interval elo;    // The lead over the opponents.
    double support;  // The point's weight in the fit, from 0 to 1. Near 0, `elo` is extrapolated.
  };

  std::vector<Sample> curve;
  double p_value;  // From a Wald test of the parameter's terms in an unweighted fit.
};

// With `local`, the curves come from CLOP's local fit; otherwise from one fit without interactions.
std::vector<Response> fit_responses(const std::vector<Parameter>& parameters,
                                    const std::vector<Trial>& trials, const Point& best,
                                    bool local);

}  // namespace pitlab::internal
