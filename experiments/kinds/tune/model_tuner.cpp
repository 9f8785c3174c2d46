// The tuning method "model", after Coulom's CLOP (2011). It samples where a local quadratic model
// says that the optimum may be, and recommends the model's optimum.
#include <pitlab/core/rng.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {
namespace {

class ModelTuner final : public Tuner {
 public:
  ModelTuner(const std::vector<Parameter>& parameters, std::uint64_t seed)
      : parameters_(parameters), terms_(parameters, /*interactions=*/true), seed_(seed) {}

  [[nodiscard]] double min_trials() const override {
    return std::max(20.0, 4 * QuadraticTerms::count(parameters_, /*interactions=*/true));
  }

  [[nodiscard]] std::int64_t batch_size() const override {
    return trials_.empty() ? std::llround(min_trials())
                           : std::max<std::int64_t>(16, std::ssize(trials_) / 8);
  }

  void add(const Trial& trial) override { trials_.push_back(trial); }

  [[nodiscard]] std::vector<Point> propose(std::int64_t count) const override {
    Rng rng(combine(seed_, trials_.size()));
    std::vector<Point> points(count, Point(parameters_.size()));
    if (trials_.empty()) {
      for (Point& point : points)
        std::ranges::generate(point, [&] { return 2 * rng.uniform() - 1; });
      return points;
    }
    // Metropolis sampling, one coordinate at a time, draws points in proportion to their weight.
    // Sweeps over the coordinates alternate between long and short steps.
    const LocalSurface surface(terms_, trials_);
    Eigen::Index heaviest = 0;
    surface.trial_weights().maxCoeff(&heaviest);
    Point current = trials_[heaviest].point;
    double log_weight = surface.log_weight(current);
    for (Point& point : points) {
      throw_if_stopped();
      for (std::size_t update = 0; update < kSweepsBetweenPoints * current.size(); ++update) {
        double& coordinate = current[update % current.size()];
        const double max_step = update / current.size() % 2 == 0 ? 2 : 0.3;
        const double before = coordinate;
        coordinate += max_step * (2 * rng.uniform() - 1);
        const double proposed = std::abs(coordinate) <= 1 ? surface.log_weight(current) : -HUGE_VAL;
        if (rng.uniform() < std::exp(proposed - log_weight)) {
          log_weight = proposed;
        } else {
          coordinate = before;
        }
      }
      point = current;
    }
    return points;
  }

  // Maximises the model by coordinate ascent. Distance from the trials' weighted mean is penalised,
  // since a quadratic extrapolates badly, and on a flat ridge its maximum is mostly noise.
  [[nodiscard]] Point recommend() const override {
    const LocalSurface surface(terms_, trials_);
    const Eigen::VectorXd& weights = surface.trial_weights();
    Point centre(parameters_.size());
    Point penalty(parameters_.size());
    for (std::size_t i = 0; i < centre.size(); ++i) {
      Eigen::VectorXd coordinates(trials_.size());
      for (int t = 0; t < coordinates.size(); ++t) coordinates[t] = trials_[t].point[i];
      centre[i] = weights.dot(coordinates) / weights.sum();
      const double variance =
          weights.dot((coordinates.array() - centre[i]).square().matrix()) / weights.sum();
      if (!parameters_[i].is_list())
        penalty[i] = kPenaltyScale * surface.standard_error() / (variance + 1e-6);
    }
    Point best = centre;
    for (int sweep = 0; sweep < 20; ++sweep) {
      for (std::size_t i = 0; i < best.size(); ++i) {
        Point point = best;
        const auto objective = [&](double coordinate) {
          point[i] = coordinate;
          return surface.fit().coefficients.dot(terms_.at(point)) -
                 penalty[i] * std::pow(coordinate - centre[i], 2);
        };
        best[i] = std::ranges::max(parameters_[i].grid_coordinates(401), {}, objective);
      }
    }
    return best;
  }

 private:
  static constexpr std::size_t kSweepsBetweenPoints = 8;
  static constexpr double kPenaltyScale = 4;

  std::vector<Parameter> parameters_;
  QuadraticTerms terms_;
  std::uint64_t seed_;
  std::vector<Trial> trials_;
};

}  // namespace

std::unique_ptr<Tuner> make_model_tuner(const std::vector<Parameter>& parameters,
                                        std::uint64_t seed) {
  return std::make_unique<ModelTuner>(parameters, seed);
}

}  // namespace pitlab::internal
