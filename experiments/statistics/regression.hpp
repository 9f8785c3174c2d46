// Internal. Ridge regressions, for fitting evaluation weights.
#pragma once

#include <Eigen/Core>

namespace pitlab::internal {

// Each row of the design matrix `terms` is an observation, with a score from 0 to 1 and a weight in
// games. `ridge` is the L2 penalty. Returns the coefficients.
Eigen::VectorXd logistic_regression(const Eigen::MatrixXd& terms, const Eigen::VectorXd& scores,
                                    const Eigen::VectorXd& weights, double ridge);

Eigen::VectorXd least_squares(const Eigen::MatrixXd& terms, const Eigen::VectorXd& targets,
                              double ridge);

inline Eigen::ArrayXd logistic(const Eigen::VectorXd& logits) {
  return 1 / (1 + (-logits.array()).exp());
}

}  // namespace pitlab::internal
