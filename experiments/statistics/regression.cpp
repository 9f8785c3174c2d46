#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/statistics/regression.hpp>

#include <Eigen/Cholesky>

namespace pitlab::internal {
namespace {

Eigen::LDLT<Eigen::MatrixXd> normal_equations(const Eigen::MatrixXd& terms, double ridge) {
  Eigen::MatrixXd product = ridge * Eigen::MatrixXd::Identity(terms.cols(), terms.cols());
  product.selfadjointView<Eigen::Lower>().rankUpdate(terms.transpose());
  return product.ldlt();
}

}  // namespace

Eigen::VectorXd logistic_regression(const Eigen::MatrixXd& terms, const Eigen::VectorXd& scores,
                                    const Eigen::VectorXd& weights, double ridge) {
  Eigen::VectorXd x = Eigen::VectorXd::Zero(terms.cols());
  const auto cost = [&](const Eigen::VectorXd& coefficients) {
    const Eigen::ArrayXd z = terms * coefficients;
    return (weights.array() * (z.max(0) + (-z.abs()).exp().log1p() - scores.array() * z)).sum() +
           ridge * coefficients.squaredNorm() / 2;
  };
  for (int iteration = 0;; ++iteration) {
    throw_if_stopped();
    const Eigen::ArrayXd p = logistic(terms * x);
    const Eigen::VectorXd deviations = (weights.array() * p * (1 - p)).sqrt();
    const Eigen::VectorXd residuals = weights.array() * (scores.array() - p);
    const Eigen::VectorXd negative_gradient = terms.transpose() * residuals - ridge * x;
    Eigen::VectorXd step =
        normal_equations(deviations.asDiagonal() * terms, ridge).solve(negative_gradient);
    // Newton's method converges quadratically, so a step this small leaves nothing that matters.
    if (negative_gradient.dot(step) < 1e-2 || iteration == 100) return x + step;
    const double current_cost = cost(x);
    for (int halving = 0; halving < 50 && cost(x + step) > current_cost; ++halving) step /= 2;
    x += step;
  }
}

Eigen::VectorXd least_squares(const Eigen::MatrixXd& terms, const Eigen::VectorXd& targets,
                              double ridge) {
  return normal_equations(terms, ridge).solve(terms.transpose() * targets);
}

}  // namespace pitlab::internal
