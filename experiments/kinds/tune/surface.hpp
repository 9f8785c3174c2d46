// Internal. A quadratic model of strength, in logits, over the tuned parameters.
#pragma once

#include <pitlab/experiments/kinds/tune/parameter.hpp>
#include <pitlab/experiments/statistics/regression.hpp>

namespace pitlab::internal {

// A range gives its coordinate and its square; a list gives an indicator for each value but the
// first. Interactions are the products of those of different parameters.
class QuadraticTerms {
 public:
  QuadraticTerms(std::vector<Parameter> parameters, bool interactions);

  // Without listing them, which may be too many.
  static double count(const std::vector<Parameter>& parameters, bool interactions);

  [[nodiscard]] Eigen::VectorXd at(const Point& point) const;
  [[nodiscard]] Eigen::MatrixXd of(const std::vector<Trial>& trials) const;
  [[nodiscard]] std::vector<int> involving(int parameter) const;

 private:
  struct Factor {
    int parameter;  // -1 for the constant.
    int value;      // The index that an indicator tests; -1 for a coordinate.
  };

  std::vector<Parameter> parameters_;
  std::vector<Factor> factors_;
  std::vector<std::pair<int, int>> products_;
};

// Each trial is two games. `weights` are from 0 to 1.
Regression fit_surface(const Eigen::MatrixXd& terms, const Eigen::VectorXd& scores,
                       const Eigen::VectorXd& weights, const Eigen::VectorXd& start = {});
Eigen::VectorXd scores_of(const std::vector<Trial>& trials);

// Coulom's CLOP (2011): fit, take weight from the points that are confidently worse than the
// mean, and fit again until the weights settle.
class LocalSurface {
 public:
  LocalSurface(const QuadraticTerms& terms, const std::vector<Trial>& trials);

  [[nodiscard]] const Regression& fit() const { return fit_; }
  [[nodiscard]] const Eigen::VectorXd& trial_weights() const { return weights_; }
  // The standard error of the mean strength under those weights.
  [[nodiscard]] double noise() const { return noise_; }
  [[nodiscard]] double log_weight(const Point& point) const;

 private:
  const QuadraticTerms& terms_;
  Regression fit_;
  Eigen::VectorXd weights_;
  double noise_ = 1;
  Eigen::MatrixXd log_weights_;  // A row of coefficients for each round; the least applies.
};

}  // namespace pitlab::internal
