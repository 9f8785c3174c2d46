// Samples where the local model allows that the optimum may be, and recommends the model's optimum.
#include <pitlab/core/rng.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pitlab::internal {
namespace {

class ModelTuner final : public Tuner {
 public:
  ModelTuner(const std::vector<Parameter>& parameters, std::uint64_t seed)
      : parameters_(parameters),
        terms_(parameters, true),
        term_count_(QuadraticTerms::count(parameters, true)),
        seed_(seed) {}

  [[nodiscard]] double least_trials() const override { return std::max(20.0, 4 * term_count_); }

  [[nodiscard]] std::int64_t batch_size() const override {
    return trials_.empty() ? std::llround(least_trials())
                           : std::max<std::int64_t>(16, std::ssize(trials_) / 8);
  }

  void add(const Trial& trial) override { trials_.push_back(trial); }

  [[nodiscard]] std::vector<Point> propose(std::int64_t count) const override {
    Rng rng(combine(seed_, trials_.size()));
    std::vector<Point> points(count, Point(parameters_.size()));
    if (trials_.empty()) {
      for (Point& point : points)
        std::generate(point.begin(), point.end(), [&] { return 2 * rng.uniform() - 1; });
      return points;
    }
    // A Metropolis walk, one coordinate at a time, draws points in proportion to their weight.
    const LocalSurface surface(terms_, trials_);
    Point at = heaviest(surface);
    double log_weight = surface.log_weight(at);
    for (Point& point : points) {
      throw_if_stopped();
      for (std::size_t step = 0; step < kSweepsBetweenPoints * at.size(); ++step) {
        double& coordinate = at[step % at.size()];
        const double reach = step / at.size() % 2 == 0 ? 2 : 0.3;
        const double before =
            std::exchange(coordinate, coordinate + reach * (2 * rng.uniform() - 1));
        const double proposed = std::abs(coordinate) <= 1 ? surface.log_weight(at) : -HUGE_VAL;
        if (rng.uniform() < std::exp(proposed - log_weight)) {
          log_weight = proposed;
        } else {
          coordinate = before;
        }
      }
      point = at;
    }
    return points;
  }

  // A quadratic says little outside its data, and along a flat ridge its top is mostly noise. So
  // distance from the centre of the weighted trials has a price.
  [[nodiscard]] Point recommend() const override {
    const LocalSurface surface(terms_, trials_);
    const Eigen::VectorXd& weights = surface.trial_weights();
    Point centre(parameters_.size());
    Point price(parameters_.size());
    for (std::size_t i = 0; i < centre.size(); ++i) {
      Eigen::VectorXd coordinates(trials_.size());
      for (int t = 0; t < coordinates.size(); ++t) coordinates[t] = trials_[t].point[i];
      centre[i] = weights.dot(coordinates) / weights.sum();
      const double variance =
          weights.dot((coordinates.array() - centre[i]).square().matrix()) / weights.sum();
      price[i] = parameters_[i].is_list() ? 0 : kCaution * surface.noise() / (variance + 1e-6);
    }
    Point best = centre;
    for (int sweep = 0; sweep < 20; ++sweep) {
      for (std::size_t i = 0; i < best.size(); ++i) {
        const auto merit = [&, point = best](double coordinate) mutable {
          point[i] = coordinate;
          return surface.fit().coefficients.dot(terms_.at(point)) -
                 price[i] * std::pow(coordinate - centre[i], 2);
        };
        best[i] = best_of(parameters_[i].sweep(401), merit);
      }
    }
    return best;
  }

 private:
  static constexpr std::size_t kSweepsBetweenPoints = 8;
  static constexpr double kCaution = 4;

  [[nodiscard]] Point heaviest(const LocalSurface& surface) const {
    Eigen::Index index = 0;
    surface.trial_weights().maxCoeff(&index);
    return trials_[index].point;
  }

  template <class Merit>
  static double best_of(const std::vector<double>& coordinates, Merit merit) {
    return *std::max_element(coordinates.begin(), coordinates.end(),
                             [&](double a, double b) { return merit(a) < merit(b); });
  }

  std::vector<Parameter> parameters_;
  QuadraticTerms terms_;
  double term_count_;
  std::uint64_t seed_;
  std::vector<Trial> trials_;
};

}  // namespace

std::unique_ptr<Tuner> make_model_tuner(const std::vector<Parameter>& parameters,
                                        std::uint64_t seed) {
  return std::make_unique<ModelTuner>(parameters, seed);
}

}  // namespace pitlab::internal
