#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>

#include <Eigen/Cholesky>

#include <cmath>
#include <optional>

namespace pitlab::internal {
namespace {

// How many standard errors below the mean a point must be, to lose all but 1/e of its weight.
constexpr double kLocality = 3;
constexpr double kSurfaceRidge = 0.01;
constexpr double kNegligibleWeight = 1e-3;

Eigen::VectorXd scores_of(const std::vector<Trial>& trials) {
  Eigen::VectorXd scores(trials.size());
  for (int i = 0; i < scores.size(); ++i) scores[i] = trials[i].score;
  return scores;
}

// A row of `terms` is a trial, and counts as two games times its weight, which is from 0 to 1.
Regression fit_surface(const Eigen::MatrixXd& terms, const Eigen::VectorXd& scores,
                       const Eigen::VectorXd& weights, const Eigen::VectorXd& start = {}) {
  std::vector<int> rows;
  for (int row = 0; row < weights.size(); ++row) {
    if (weights[row] > kNegligibleWeight) rows.push_back(row);
  }
  return logistic_regression(terms(rows, Eigen::indexing::all), scores(rows), 2 * weights(rows),
                             kSurfaceRidge, start);
}

}  // namespace

QuadraticTerms::QuadraticTerms(std::vector<Parameter> parameters, bool interactions)
    : parameters_(std::move(parameters)), factors_{{-1, -1}} {
  for (int i = 0; i < std::ssize(parameters_); ++i) {
    if (!parameters_[i].is_list()) factors_.push_back({i, -1});
    for (int value = 1; value < std::ssize(parameters_[i].values); ++value)
      factors_.push_back({i, value});
  }
  for (int a = 0; a < std::ssize(factors_); ++a) {
    for (int b = a; b < std::ssize(factors_); ++b) {
      // Factor 0 is the constant. Within one parameter, only a range's square is a term.
      const bool same = factors_[a].parameter == factors_[b].parameter;
      if (a == 0 || (same ? factors_[a].value < 0 : interactions)) products_.emplace_back(a, b);
    }
  }
}

double QuadraticTerms::count(const std::vector<Parameter>& parameters, bool interactions) {
  double terms = 1;
  double earlier_factors = 0;
  for (const Parameter& parameter : parameters) {
    const double factors =
        parameter.is_list() ? static_cast<double>(parameter.values.size() - 1) : 1;
    terms += (parameter.is_list() ? factors : 2) + (interactions ? factors * earlier_factors : 0);
    earlier_factors += factors;
  }
  return terms;
}

Eigen::VectorXd QuadraticTerms::at(const Point& point) const {
  std::vector<double> values(factors_.size(), 1);
  for (std::size_t i = 1; i < factors_.size(); ++i) {
    const auto [parameter, value] = factors_[i];
    values[i] =
        value < 0 ? point[parameter]
                  : static_cast<double>(parameters_[parameter].index_at(point[parameter]) == value);
  }
  Eigen::VectorXd terms(products_.size());
  for (int i = 0; i < terms.size(); ++i)
    terms[i] = values[products_[i].first] * values[products_[i].second];
  return terms;
}

Eigen::MatrixXd QuadraticTerms::design_matrix(const std::vector<Trial>& trials) const {
  Eigen::MatrixXd terms(trials.size(), products_.size());
  for (int row = 0; row < terms.rows(); ++row) terms.row(row) = at(trials[row].point);
  return terms;
}

std::vector<int> QuadraticTerms::involving(int parameter) const {
  std::vector<int> indices;
  for (int i = 0; i < std::ssize(products_); ++i) {
    if (factors_[products_[i].first].parameter == parameter ||
        factors_[products_[i].second].parameter == parameter)
      indices.push_back(i);
  }
  return indices;
}

LocalSurface::LocalSurface(const QuadraticTerms& terms, const std::vector<Trial>& trials)
    : terms_(terms), weights_(Eigen::VectorXd::Ones(std::ssize(trials))) {
  const Eigen::MatrixXd rows = terms.design_matrix(trials);
  const Eigen::VectorXd scores = scores_of(trials);
  log_weights_ = Eigen::MatrixXd::Zero(1, rows.cols());
  for (;;) {
    throw_if_stopped();
    fit_ = fit_surface(rows, scores, weights_, fit_.coefficients);
    // A prior of one drawn game keeps the mean's logit finite if all games were won or all lost.
    const double games = 2 * weights_.sum() + 1;
    const double mean = (2 * weights_.dot(scores) + 0.5) / games;
    standard_error_ = 1 / std::sqrt(games * mean * (1 - mean));
    Eigen::VectorXd log_weight = fit_.coefficients;
    log_weight[0] -= std::log(mean / (1 - mean));
    log_weight /= kLocality * standard_error_;
    const Eigen::VectorXd next = weights_.array().min((rows * log_weight).array().exp());
    if (next.sum() > 0.99 * weights_.sum() || next.sum() < static_cast<double>(rows.cols())) return;
    weights_ = next;
    log_weights_.conservativeResize(log_weights_.rows() + 1, Eigen::NoChange);
    log_weights_.bottomRows(1) = log_weight.transpose();
  }
}

double LocalSurface::log_weight(const Point& point) const {
  return (log_weights_ * terms_.at(point)).minCoeff();
}

std::vector<Response> fit_responses(const std::vector<Parameter>& parameters,
                                    const std::vector<Trial>& trials, const Point& best,
                                    bool local) {
  const QuadraticTerms terms(parameters, local);
  const Eigen::MatrixXd rows = terms.design_matrix(trials);
  const Eigen::VectorXd scores = scores_of(trials);
  const Regression global_fit = fit_surface(rows, scores, Eigen::VectorXd::Ones(scores.size()));
  // The quasi-binomial dispersion: draws and shared openings make a pair vary less than two coins.
  const Eigen::ArrayXd expected = logistic(rows * global_fit.coefficients);
  const double dispersion = ((scores.array() - expected).square().sum() + 0.5) /
                            ((expected * (1 - expected)).sum() / 2 + 0.25);
  std::optional<LocalSurface> surface;
  if (local) surface.emplace(terms, trials);
  const Regression& fit = surface ? surface->fit() : global_fit;

  const double quantile = t_quantile(static_cast<double>(trials.size()));
  std::vector<Response> responses;
  for (int i = 0; i < std::ssize(parameters); ++i) {
    const std::vector<int> indices = terms.involving(i);
    const Eigen::VectorXd effects = global_fit.coefficients(indices);
    const Eigen::MatrixXd covariance = dispersion * global_fit.covariance(indices, indices);
    const double wald = effects.dot(covariance.ldlt().solve(effects));
    Response& response = responses.emplace_back();
    response.p_value = chi_squared_tail(wald, static_cast<double>(indices.size()));
    Point point = best;
    for (const double coordinate : parameters[i].grid_coordinates(41)) {
      point[i] = coordinate;
      const Eigen::VectorXd at = terms.at(point);
      const double elo = kEloPerLogit * fit.coefficients.dot(at);
      const double band =
          kEloPerLogit * quantile * std::sqrt(dispersion * at.dot(fit.covariance * at));
      response.curve.push_back({coordinate,
                                {elo, elo - band, elo + band},
                                surface ? std::exp(surface->log_weight(point)) : 1});
    }
  }
  return responses;
}

}  // namespace pitlab::internal
