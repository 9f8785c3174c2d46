#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/statistics/ratings.hpp>

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <deque>

namespace pitlab::internal {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// The parameters are the ratings and then the advantage, in logits.
class RatingModel {
 public:
  RatingModel(int agents, const std::vector<RatedPairing>& pairings) : advantage_(agents) {
    for (const RatedPairing& pairing : pairings) {
      Cell& cell =
          cells_.emplace_back(Cell{{pairing.agent, pairing.opponent}, pairing.results->units()});
      for (const auto& [group, opening, copies] : cell.units) {
        cell.pairs += static_cast<double>(copies * group.pairs);
        for (int side = 0; side < 2; ++side)
          cell.points[side] += static_cast<double>(copies * group.half_points[side]) / 2;
        openings_ = std::max(openings_, opening + 1);
      }
    }
    fit_ = VectorXd::Zero(agents + 1);
    minimise(fit_, 1, nullptr);
    curvature_ = derivatives(fit_, 1).second.ldlt();
  }

  [[nodiscard]] double elo(int agent) const { return kEloPerLogit * fit_[agent]; }

  // The interval of a linear combination of the parameters.
  [[nodiscard]] Interval interval(const VectorXd& contrast) const {
    if (contrast.isZero()) return {0, 0, 0};
    throw_if_stopped();
    const auto [dispersion, samples] = scatter(contrast);
    const double weight = 1 / dispersion;
    const double reach = t_quantile(samples - 1 + kImaginedSamples);
    VectorXd centre = fit_;
    const double least = minimise(centre, weight, nullptr);
    const VectorXd spread = derivatives(centre, weight).second.ldlt().solve(contrast);
    const double deviation = std::sqrt(spread.dot(contrast));
    const auto end = [&](double direction) {
      // The root of twice the rise is nearly linear in the distance, and the slope is known.
      VectorXd at = centre + direction * reach / deviation * spread;
      for (int step = 0; step < 30; ++step) {
        const double root = std::sqrt(2 * std::max(minimise(at, weight, &contrast) - least, 1e-12));
        if (std::abs(root - reach) < 1e-6) break;
        const double slope =
            derivatives(at, weight).first.dot(contrast) / contrast.squaredNorm() / root;
        const double offset = contrast.dot(at - centre);
        at = centre + std::clamp(1 + (reach - root) / slope / offset, 0.3, 3.0) * (at - centre);
      }
      return contrast.dot(at);
    };
    const double value = contrast.dot(fit_);
    return {kEloPerLogit * value, kEloPerLogit * std::min(end(-1), value),
            kEloPerLogit * std::max(end(1), value)};
  }

 private:
  static constexpr double kPriorPrecision =
      (kEloPerLogit / kRatingPriorElo) * (kEloPerLogit / kRatingPriorElo);

  struct Cell {
    std::array<int, 2> agents;
    std::vector<PairingResults::Unit> units;
    double pairs = 0;
    std::array<double, 2> points{};  // The first player's, by who started.
  };

  [[nodiscard]] double lead(const VectorXd& x, const Cell& cell, int side) const {
    return x[cell.agents[side]] - x[cell.agents[1 - side]] + x[advantage_];
  }

  static double logistic(double lead) { return 1 / (1 + std::exp(-lead)); }

  // The negative logarithm of the posterior, with the games weighted.
  [[nodiscard]] double cost(const VectorXd& x, double weight) const {
    double sum = 0;
    for (const Cell& cell : cells_) {
      for (int side = 0; side < 2; ++side) {
        const double z = lead(x, cell, side);
        sum += cell.pairs * (std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z)))) -
               cell.points[side] * z;
      }
    }
    return weight * sum + kPriorPrecision * x.squaredNorm() / 2;
  }

  [[nodiscard]] std::pair<VectorXd, MatrixXd> derivatives(const VectorXd& x, double weight) const {
    VectorXd gradient = kPriorPrecision * x;
    MatrixXd hessian = kPriorPrecision * MatrixXd::Identity(x.size(), x.size());
    for (const Cell& cell : cells_) {
      for (int side = 0; side < 2; ++side) {
        const double p = logistic(lead(x, cell, side));
        const std::array<std::pair<int, double>, 3> terms{
            {{cell.agents[side], 1}, {cell.agents[1 - side], -1}, {advantage_, 1}}};
        for (const auto& [i, a] : terms) {
          gradient[i] += weight * a * (cell.pairs * p - cell.points[side]);
          for (const auto& [j, b] : terms)
            hessian(i, j) += weight * a * b * cell.pairs * p * (1 - p);
        }
      }
    }
    return {gradient, hessian};
  }

  // Newton's method, leaving one combination of the parameters as it is if `held` is given.
  double minimise(VectorXd& x, double weight, const VectorXd* held) const {
    double current = cost(x, weight);
    for (int iteration = 0; iteration < 200; ++iteration) {
      const auto [gradient, hessian] = derivatives(x, weight);
      const auto solver = hessian.ldlt();
      VectorXd step = -solver.solve(gradient);
      if (held != nullptr) {
        const VectorXd along = solver.solve(*held);
        step -= along * (held->dot(step) / held->dot(along));
      }
      if (-gradient.dot(step) < 1e-13 * (1 + current)) break;
      for (int halving = 0; halving < 50 && cost(x + step, weight) > current; ++halving) step /= 2;
      x += step;
      current = cost(x, weight);
    }
    return current;
  }

  // How much more the contrast varies than it would with independent games without draws, and the
  // effective number of samples that says so. This is the sandwich estimator, by opening.
  [[nodiscard]] std::pair<double, double> scatter(const VectorXd& contrast) const {
    struct Sums {
      double error = 0;
      double largest_variance = 0;  // If all games of a pairing from the opening went alike.
      double copies = 1;
    };
    const VectorXd influence = curvature_.solve(contrast);
    std::vector<Sums> groups(openings_);
    double independent = 0;
    double evenness = 0;
    for (const Cell& cell : cells_) {
      std::array<double, 2> pull{};
      std::array<double, 2> p{};
      double deviation = 0;
      for (int side = 0; side < 2; ++side) {
        pull[side] = lead(influence, cell, side);
        p[side] = logistic(lead(fit_, cell, side));
        const double variance = p[side] * (1 - p[side]);
        deviation += std::abs(pull[side]) * std::sqrt(variance);
        independent += cell.pairs * pull[side] * pull[side] * variance;
        evenness += cell.pairs * pull[side] * pull[side] * variance * 4 * variance;
      }
      for (const auto& [group, opening, copies] : cell.units) {
        Sums& sums = opening >= 0 ? groups[opening]
                                  : groups.emplace_back(Sums{0, 0, static_cast<double>(copies)});
        sums.largest_variance += std::pow(group.pairs * deviation, 2);
        for (int side = 0; side < 2; ++side) {
          sums.error += pull[side] *
                        (static_cast<double>(group.half_points[side]) / 2 - group.pairs * p[side]);
        }
      }
    }
    if (independent <= 0) return {1, 1};
    double observed = 0;
    double largest = 0;
    double size = 0;
    for (const Sums& sums : groups) {
      observed += sums.copies * sums.error * sums.error;
      largest += sums.copies * sums.largest_variance;
      size += sums.copies * std::sqrt(sums.largest_variance);
    }
    const double samples = std::max(size * size / largest, 1.0);
    return {guarded_variance_share(observed / largest, samples, evenness / independent) * largest /
                independent,
            samples};
  }

  int advantage_;
  std::vector<Cell> cells_;
  std::int64_t openings_ = 0;
  VectorXd fit_;
  Eigen::LDLT<MatrixXd> curvature_;
};

Ratings::Ratings(int agents, const std::vector<RatedPairing>& pairings)
    : agents_(agents), model_(std::make_shared<const RatingModel>(agents, pairings)) {}

double Ratings::value(int agent) const { return model_->elo(agent); }

Interval Ratings::of(const Contrast& contrast) const {
  VectorXd weights = VectorXd::Zero(agents_ + 1);
  for (const auto& [agent, weight] : contrast) weights[agent] += weight;
  return model_->interval(weights);
}

Interval Ratings::lead(int agent, const std::vector<int>& others) const {
  Contrast contrast{{agent, 1}};
  for (const int other : others)
    contrast.emplace_back(other, -1 / static_cast<double>(others.size()));
  return of(contrast);
}

Interval Ratings::slope(const std::vector<std::pair<int, double>>& places) const {
  double mean = 0;
  for (const auto& entry : places) mean += entry.second / static_cast<double>(places.size());
  double spread = 0;
  for (const auto& entry : places) spread += std::pow(entry.second - mean, 2);
  Contrast contrast;
  for (const auto& [agent, place] : places) contrast.emplace_back(agent, (place - mean) / spread);
  return of(contrast);
}

Interval Ratings::first_player() const { return of({{agents_, 1}}); }

std::vector<int> find_circle(int agents, const std::vector<RatedPairing>& pairings) {
  std::vector<std::vector<int>> beats(agents);
  for (const RatedPairing& pairing : pairings) {
    const Interval score = share_interval(pairing.results->agent_score());
    if (score.low > 0.5) beats[pairing.agent].push_back(pairing.opponent);
    if (score.high < 0.5) beats[pairing.opponent].push_back(pairing.agent);
  }
  for (int first = 0; first < agents; ++first) {
    std::vector<bool> reached(agents);
    for (std::deque<std::vector<int>> chains{{first}}; !chains.empty(); chains.pop_front()) {
      for (const int next : beats[chains.front().back()]) {
        if (next == first) return chains.front();
        if (reached[next]) continue;
        reached[next] = true;
        chains.emplace_back(chains.front()).push_back(next);
      }
    }
  }
  return {};
}

}  // namespace pitlab::internal
