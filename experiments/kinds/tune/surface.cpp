#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>

#include <Eigen/Cholesky>

#include <cmath>
#include <numeric>

namespace pitlab::internal {
namespace {

constexpr double kOpponentSize = 3;  // The prior's standard deviation, in logits.
constexpr int kPriorUpdates = 3;     // After each step of Newton's method.

std::vector<double> weights_of(std::size_t trials, bool favours_recent) {
  std::vector<double> weights(trials, 1);
  if (!favours_recent) return weights;
  for (std::size_t t = 0; t < trials; ++t)
    weights[t] = static_cast<double>(t + 1) / static_cast<double>(trials);
  return weights;
}

}  // namespace

Surface::Surface(const std::vector<Parameter>& parameters, const std::vector<Trial>& trials,
                 const Settings& settings)
    : parameters_(parameters),
      settings_(settings),
      terms_(parameters, trials, weights_of(trials.size(), settings.favours_recent)) {
  for (const Trial& trial : trials) {
    if (trial.rival.empty()) opponent_count_ = std::max(opponent_count_, trial.opponent + 1);
  }
  const std::vector<double> weights = weights_of(trials.size(), settings.favours_recent);
  lay_out_coefficients();
  refit(trials, weights);
  // There are too many interactions to fit them all, and they seldom join parameters that are idle.
  terms_.add_interactions(by_importance());
  lay_out_coefficients();
  const int steps = settings.for_effects ? 5 : 2;
  for (int step = 0; step < steps; ++step) refit(trials, weights);
}

// The order is: the opponents, what sets the other rule sets apart, and then the terms. So new
// interactions leave the earlier coefficients in their places.
void Surface::lay_out_coefficients() {
  int offset = static_cast<int>(opponent_count_);
  groups_.clear();
  if (settings_.rule_set) {
    for (const auto& [begin, end, size] : terms_.groups()) {
      if (end <= terms_.main_count()) groups_.push_back({offset + begin, offset + end, size / 2});
    }
    offset += terms_.main_count();
  }
  for (const auto& [begin, end, size] : terms_.groups())
    groups_.push_back({offset + begin, offset + end, settings_.for_effects ? 3 * size : size});
  const Eigen::Index known = coefficients_.size();
  coefficients_.conservativeResizeLike(Eigen::VectorXd::Zero(offset + terms_.count()));
  prior_variances_.conservativeResizeLike(
      Eigen::VectorXd::Constant(coefficients_.size(), kOpponentSize * kOpponentSize));
  for (const auto& [begin, end, size] : groups_) {
    if (begin >= known) prior_variances_.segment(begin, end - begin).setConstant(4 * size * size);
  }
}

Eigen::VectorXd Surface::at(const Point& point) const {
  Eigen::VectorXd terms = Eigen::VectorXd::Zero(coefficients_.size());
  terms_.write(point, terms.tail(terms_.count()).data());
  return terms;
}

Eigen::VectorXd Surface::opponents_in(const std::vector<Trial>& trials) const {
  const std::span later = std::span(trials).subspan(trials.size() / 2);
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(coefficients_.size());
  for (const Trial& trial : later) {
    if (trial.rival.empty()) {
      ++sum[trial.opponent];
    } else {
      sum += at(trial.rival);
    }
  }
  return sum / static_cast<double>(later.size());
}

void Surface::write_row(const Trial& trial, Eigen::VectorXd& row) const {
  row = at(trial.point);
  if (trial.rival.empty()) {
    row[trial.opponent] = -1;
  } else {
    row -= at(trial.rival);
  }
  if (settings_.rule_set && trial.rule_set != settings_.rule_set)
    row.segment(opponent_count_, terms_.main_count()) =
        row.tail(terms_.count()).head(terms_.main_count());
}

void Surface::refit(const std::vector<Trial>& trials, std::span<const double> weights) {
  constexpr int kRowsAtOnce = 64;
  // A confident prediction would otherwise make a step overshoot.
  constexpr double kMinVariance = 0.005;
  const Eigen::Index size = coefficients_.size();
  Eigen::MatrixXd information = Eigen::MatrixXd::Zero(size, size);
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(size);
  Eigen::MatrixXd rows(size, kRowsAtOnce);
  Eigen::VectorXd row;
  // Draws and shared openings make a pair vary less than two coins, by the ratio of these two.
  double squared_errors = 1;
  double coin_variances = 1;
  for (std::size_t t = 0; t < trials.size(); ++t) {
    write_row(trials[t], row);
    const double expected = 1 / (1 + std::exp(-row.dot(coefficients_)));
    const double variance = std::max(expected * (1 - expected), kMinVariance);
    gradient += 2 * weights[t] * (trials[t].score - expected) * row;
    squared_errors += weights[t] * std::pow(trials[t].score - expected, 2);
    coin_variances += weights[t] * expected * (1 - expected) / 2;
    const auto column = static_cast<Eigen::Index>(t % kRowsAtOnce);
    rows.col(column) = std::sqrt(2 * weights[t] * variance) * row;
    if (column + 1 < kRowsAtOnce && t + 1 < trials.size()) continue;
    information.selfadjointView<Eigen::Lower>().rankUpdate(rows.leftCols(column + 1));
    throw_if_stopped();
  }
  dispersion_ = squared_errors / coin_variances;
  const Eigen::VectorXd evidence =
      (gradient + information.selfadjointView<Eigen::Lower>() * coefficients_) / dispersion_;
  for (int update = 0; update < kPriorUpdates; ++update) {
    Eigen::MatrixXd precision = information / dispersion_;
    precision.diagonal() += prior_variances_.cwiseInverse();
    covariance_ = precision.llt().solve(Eigen::MatrixXd::Identity(size, size));
    coefficients_ = covariance_ * evidence;
    // A step of expectation-maximisation, with one imaginary coefficient of the typical size.
    for (const auto& [begin, end, typical] : groups_) {
      const int count = end - begin;
      const double squares = coefficients_.segment(begin, count).squaredNorm() +
                             covariance_.diagonal().segment(begin, count).sum();
      prior_variances_.segment(begin, count)
          .setConstant((squares + typical * typical) / (count + 1));
    }
  }
}

Lead Surface::lead(const Eigen::VectorXd& difference) const {
  // Two points that differ in one parameter differ in few terms.
  std::vector<int> used;
  for (int i = 0; i < difference.size(); ++i) {
    if (difference[i] != 0) used.push_back(i);
  }
  double variance = 0;
  for (const int i : used) {
    for (const int j : used) variance += difference[i] * covariance_(j, i) * difference[j];
  }
  return {difference.dot(coefficients_), std::sqrt(std::max(variance, 0.0))};
}

std::vector<std::size_t> Surface::by_importance() const {
  std::vector<double> sizes(parameters_.size());
  for (std::size_t i = 0; i < parameters_.size(); ++i)
    sizes[i] = terms_.effect_size(i, coefficients_.tail(terms_.count()).data());
  std::vector<std::size_t> order(parameters_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return sizes[i]; });
  return order;
}

std::vector<Eigen::VectorXd> Surface::along(Point point, std::size_t parameter,
                                            std::span<const double> coordinates) const {
  std::vector<Eigen::VectorXd> found;
  for (const double coordinate : coordinates) {
    point[parameter] = coordinate;
    Eigen::VectorXd& terms = found.emplace_back(Eigen::VectorXd::Zero(coefficients_.size()));
    terms_.write(point, terms.tail(terms_.count()).data(), parameter);
  }
  return found;
}

// On a flat stretch the highest point is mostly noise. So distance from the trials' centre is
// penalised, the more so as there are more parameters for noise to work on.
double Surface::best_level(const Point& point, std::size_t parameter,
                           std::span<const double> levels) const {
  constexpr double kPenaltyPerParameter = 0.08;
  const double centre = terms_.centre(parameter);
  const double spread = terms_.spread(parameter);
  const std::vector<Eigen::VectorXd> step =
      along(point, parameter, std::array{centre, centre + spread});
  const double penalty = parameters_[parameter].is_list()
                             ? 0
                             : kPenaltyPerParameter * static_cast<double>(point.size() + 4) *
                                   lead(step[1] - step[0]).standard_error;
  std::vector<double> values;
  for (const Eigen::VectorXd& terms : along(point, parameter, levels))
    values.push_back(strength(terms) -
                     penalty * std::pow((levels[values.size()] - centre) / spread, 2));
  return levels[std::ranges::max_element(values) - values.begin()];
}

Point Surface::best(Point start, const Levels& levels) const {
  constexpr int kMaxSweeps = 6;
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    throw_if_stopped();
    const Point before = start;
    for (std::size_t i = 0; i < start.size(); ++i) start[i] = best_level(start, i, levels[i]);
    if (start == before) break;
  }
  return start;
}

}  // namespace pitlab::internal
