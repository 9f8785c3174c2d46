#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/statistics/ratings.hpp>

#include <Eigen/Cholesky>

#include <algorithm>
#include <deque>

namespace pitlab::internal {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// The parameters are each agent's rating and then the first-move advantage, all in logits.
class RatingModel {
 public:
  RatingModel(int agents, const std::vector<RatedPairing>& pairings) : advantage_index_(agents) {
    for (const RatedPairing& pairing : pairings) {
      Matchup& matchup = matchups_.emplace_back(
          Matchup{{pairing.agent, pairing.opponent}, pairing.results->clusters()});
      for (const auto& [pairs, half_points, opening, copies] : matchup.clusters) {
        matchup.pairs += static_cast<double>(copies * pairs);
        for (int starter = 0; starter < 2; ++starter)
          matchup.points[starter] += static_cast<double>(copies * half_points[starter]) / 2;
        openings_ = std::max(openings_, opening + 1);
      }
    }
    fit_ = VectorXd::Zero(agents + 1);
    minimise(fit_, /*weight=*/1);
    hessian_ = cost_derivatives(fit_, /*weight=*/1).hessian.ldlt();
  }

  [[nodiscard]] double elo(int agent) const { return kEloPerLogit * fit_[agent]; }

  // Returns the profile likelihood interval, in Elo, of a linear combination of the parameters.
  [[nodiscard]] Interval interval(const VectorXd& contrast) const {
    if (contrast.isZero()) return {0, 0, 0};
    throw_if_stopped();
    const auto [dispersion, effective_size] = overdispersion(contrast);
    const double weight = 1 / dispersion;
    const double critical = t_quantile(effective_size - 1 + kPseudoClusters);
    VectorXd centre = fit_;
    const double min_cost = minimise(centre, weight);
    const VectorXd covariances = cost_derivatives(centre, weight).hessian.ldlt().solve(contrast);
    const double deviation = std::sqrt(covariances.dot(contrast));
    const auto bound = [&](double direction) {
      // Newton's method finds where sqrt(2 * rise in cost), which is nearly linear, is `critical`.
      VectorXd at = centre + direction * critical / deviation * covariances;
      for (int iteration = 0; iteration < 30; ++iteration) {
        const double root =
            std::sqrt(2 * std::max(minimise(at, weight, &contrast) - min_cost, 1e-12));
        if (std::abs(root - critical) < 1e-6) break;
        const double slope =
            cost_derivatives(at, weight).gradient.dot(contrast) / contrast.squaredNorm() / root;
        const double offset = contrast.dot(at - centre);
        at = centre + std::clamp(1 + (critical - root) / slope / offset, 0.3, 3.0) * (at - centre);
      }
      return contrast.dot(at);
    };
    const double value = contrast.dot(fit_);
    return {kEloPerLogit * value, kEloPerLogit * std::min(bound(-1), value),
            kEloPerLogit * std::max(bound(1), value)};
  }

 private:
  // Each parameter has a normal prior with a standard deviation of 1000 Elo.
  static constexpr double kPriorPrecision = (kEloPerLogit / 1000) * (kEloPerLogit / 1000);

  struct Matchup {
    std::array<int, 2> agents;
    std::vector<PairingResults::PairCluster> clusters;
    double pairs = 0;
    std::array<double, 2> points{};  // The first player's points, by the index of the starter.
  };

  [[nodiscard]] double logit(const VectorXd& x, const Matchup& matchup, int starter) const {
    return x[matchup.agents[starter]] - x[matchup.agents[1 - starter]] + x[advantage_index_];
  }

  static double logistic(double z) { return 1 / (1 + std::exp(-z)); }

  // The negative log posterior at parameters `x`, where each game counts `weight` times.
  [[nodiscard]] double cost(const VectorXd& x, double weight) const {
    double sum = 0;
    for (const Matchup& matchup : matchups_) {
      for (int starter = 0; starter < 2; ++starter) {
        const double z = logit(x, matchup, starter);
        sum += matchup.pairs * (std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z)))) -
               matchup.points[starter] * z;
      }
    }
    return weight * sum + kPriorPrecision * x.squaredNorm() / 2;
  }

  struct Derivatives {
    VectorXd gradient;
    MatrixXd hessian;
  };

  [[nodiscard]] Derivatives cost_derivatives(const VectorXd& x, double weight) const {
    VectorXd gradient = kPriorPrecision * x;
    MatrixXd hessian = kPriorPrecision * MatrixXd::Identity(x.size(), x.size());
    for (const Matchup& matchup : matchups_) {
      for (int starter = 0; starter < 2; ++starter) {
        const double p = logistic(logit(x, matchup, starter));
        const std::array<std::pair<int, double>, 3> terms{{{matchup.agents[starter], 1},
                                                           {matchup.agents[1 - starter], -1},
                                                           {advantage_index_, 1}}};
        for (const auto& [i, a] : terms) {
          gradient[i] += weight * a * (matchup.pairs * p - matchup.points[starter]);
          for (const auto& [j, b] : terms)
            hessian(i, j) += weight * a * b * matchup.pairs * p * (1 - p);
        }
      }
    }
    return {gradient, hessian};
  }

  // Minimises the cost by Newton's method, and returns it. If `fixed` is given, that linear
  // combination of the parameters keeps its value.
  double minimise(VectorXd& x, double weight, const VectorXd* fixed = nullptr) const {
    double current = cost(x, weight);
    for (int iteration = 0; iteration < 200; ++iteration) {
      const auto [gradient, hessian] = cost_derivatives(x, weight);
      const auto solver = hessian.ldlt();
      VectorXd step = -solver.solve(gradient);
      if (fixed != nullptr) {
        const VectorXd along = solver.solve(*fixed);
        step -= along * (fixed->dot(step) / fixed->dot(along));
      }
      if (-gradient.dot(step) < 1e-13 * (1 + current)) break;
      for (int halving = 0; halving < 50 && cost(x + step, weight) > current; ++halving) step /= 2;
      x += step;
      current = cost(x, weight);
    }
    return current;
  }

  // Returns the contrast's variance as a multiple of what independent games without draws would
  // give, and the effective number of clusters. This is Liang and Zeger's sandwich estimator.
  [[nodiscard]] std::pair<double, double> overdispersion(const VectorXd& contrast) const {
    struct Sums {
      double residual = 0;
      double max_variance = 0;  // Reached if a pairing's games in a cluster all end alike.
      double copies = 1;
    };
    const VectorXd influence = hessian_.solve(contrast);
    std::vector<Sums> by_cluster(openings_);
    double binomial_variance = 0;
    double evenness = 0;
    for (const Matchup& matchup : matchups_) {
      std::array<double, 2> leverage{};
      std::array<double, 2> p{};
      double deviation = 0;
      for (int starter = 0; starter < 2; ++starter) {
        leverage[starter] = logit(influence, matchup, starter);
        p[starter] = logistic(logit(fit_, matchup, starter));
        const double variance = p[starter] * (1 - p[starter]);
        deviation += std::abs(leverage[starter]) * std::sqrt(variance);
        binomial_variance += matchup.pairs * leverage[starter] * leverage[starter] * variance;
        evenness += matchup.pairs * leverage[starter] * leverage[starter] * variance * 4 * variance;
      }
      for (const auto& [pairs, half_points, opening, copies] : matchup.clusters) {
        Sums& sums = opening != PairingResults::kOnlyOpening
                         ? by_cluster[opening]
                         : by_cluster.emplace_back(Sums{0, 0, static_cast<double>(copies)});
        sums.max_variance += std::pow(pairs * deviation, 2);
        for (int starter = 0; starter < 2; ++starter) {
          sums.residual += leverage[starter] *
                           (static_cast<double>(half_points[starter]) / 2 - pairs * p[starter]);
        }
      }
    }
    if (binomial_variance <= 0) return {1, 1};
    double observed = 0;
    double max_variance = 0;
    double size = 0;
    for (const Sums& sums : by_cluster) {
      observed += sums.copies * sums.residual * sums.residual;
      max_variance += sums.copies * sums.max_variance;
      size += sums.copies * std::sqrt(sums.max_variance);
    }
    const double effective_size = std::max(size * size / max_variance, 1.0);
    const double ratio = smoothed_variance_ratio(observed / max_variance, effective_size,
                                                 evenness / binomial_variance);
    return {ratio * max_variance / binomial_variance, effective_size};
  }

  int advantage_index_;
  std::vector<Matchup> matchups_;
  std::int64_t openings_ = 0;
  VectorXd fit_;
  Eigen::LDLT<MatrixXd> hessian_;
};

Ratings::Ratings(int agents, const std::vector<RatedPairing>& pairings)
    : agents_(agents), model_(std::make_shared<const RatingModel>(agents, pairings)) {}

double Ratings::value(int agent) const { return model_->elo(agent); }

Interval Ratings::elo_difference(int agent, const std::vector<int>& others) const {
  VectorXd contrast = VectorXd::Unit(agents_ + 1, agent);
  for (const int other : others) contrast[other] -= 1 / static_cast<double>(others.size());
  return model_->interval(contrast);
}

Interval Ratings::slope(const std::vector<std::pair<int, double>>& points) const {
  double mean = 0;
  for (const auto& [agent, x] : points) mean += x / static_cast<double>(points.size());
  double sum_of_squares = 0;
  for (const auto& [agent, x] : points) sum_of_squares += std::pow(x - mean, 2);
  VectorXd contrast = VectorXd::Zero(agents_ + 1);
  for (const auto& [agent, x] : points) contrast[agent] += (x - mean) / sum_of_squares;
  return model_->interval(contrast);
}

Interval Ratings::first_move_advantage() const {
  return model_->interval(VectorXd::Unit(agents_ + 1, agents_));
}

std::vector<int> find_cycle(int agents, const std::vector<RatedPairing>& pairings) {
  std::vector<std::vector<int>> beats(agents);
  for (const RatedPairing& pairing : pairings) {
    const Interval score = wilson_interval(pairing.results->agent_score());
    if (score.low > 0.5) beats[pairing.agent].push_back(pairing.opponent);
    if (score.high < 0.5) beats[pairing.opponent].push_back(pairing.agent);
  }
  for (int first = 0; first < agents; ++first) {
    std::vector<bool> reached(agents);
    std::deque<std::vector<int>> paths{{first}};  // The queue of a breadth-first search.
    while (!paths.empty()) {
      for (const int next : beats[paths.front().back()]) {
        if (next == first) return paths.front();
        if (reached[next]) continue;
        reached[next] = true;
        paths.emplace_back(paths.front()).push_back(next);
      }
      paths.pop_front();
    }
  }
  return {};
}

}  // namespace pitlab::internal
