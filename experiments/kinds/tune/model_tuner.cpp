// The tuning method "model". It fits a response surface to the trials so far, and recommends that
// surface's optimum. The next trials draw each parameter on its own, from a Boltzmann distribution
// over the strength of its values.
#include <pitlab/core/rng.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pitlab::internal {
namespace {

void normalise(std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
}

class ModelTuner final : public Tuner {
 public:
  ModelTuner(std::vector<Parameter> parameters, std::uint64_t seed)
      : parameters_(std::move(parameters)), levels_(levels_of(parameters_)), seed_(seed) {}

  [[nodiscard]] double min_trials() const override {
    double terms = 0;
    for (const Parameter& parameter : parameters_)
      terms += parameter.is_list() ? static_cast<double>(parameter.values.size() - 1) : 2;
    return std::max(20.0, 4 * terms);
  }

  // Batches grow in proportion to the trials, so that all the fits together take linear time.
  [[nodiscard]] std::int64_t batch_size() const override {
    return trials_.empty() ? std::llround(min_trials())
                           : std::max<std::int64_t>(16, std::ssize(trials_) / 6);
  }

  [[nodiscard]] bool takes_rivals() const override { return true; }
  void add(const Trial& trial) override { trials_.push_back(trial); }

  [[nodiscard]] std::vector<Point> propose(std::int64_t count) const override {
    std::vector<std::vector<double>> chances(parameters_.size());
    for (std::size_t i = 0; i < parameters_.size(); ++i) chances[i] = prior_chances(i);
    if (!trials_.empty()) {
      const Surface surface(parameters_, trials_, {});
      const Point best = surface.best(trials_.back().point, levels_);
      for (std::size_t i = 0; i < parameters_.size(); ++i)
        favour_strong_values(surface, best, i, chances[i]);
    }
    for (auto& list : chances) std::partial_sum(list.begin(), list.end(), list.begin());
    Rng rng(combine(seed_, trials_.size()));
    std::vector<Point> points(count);
    for (Point& point : points) {
      for (std::size_t i = 0; i < parameters_.size(); ++i) {
        const auto drawn = std::ranges::lower_bound(chances[i], rng.uniform() * chances[i].back());
        point.push_back(levels_[i][drawn - chances[i].begin()]);
      }
    }
    return points;
  }

  [[nodiscard]] Point recommend() const override {
    const Surface surface(parameters_, trials_, {});
    return surface.best(trials_.back().point, levels_);
  }

 private:
  // The chance of each level before any trial. An untuned value is usually a sensible one.
  [[nodiscard]] std::vector<double> prior_chances(std::size_t index) const {
    const Parameter& parameter = parameters_[index];
    const std::vector<double>& levels = levels_[index];
    std::vector<double> chances(levels.size(), 1);
    if (parameter.untuned && !parameter.is_list()) {
      // A Cauchy distribution, on a uniform floor.
      for (std::size_t i = 0; i < levels.size(); ++i)
        chances[i] = 0.05 + 1 / (1 + std::pow((levels[i] - *parameter.untuned) / 0.15, 2));
    }
    normalise(chances);
    for (const double point : switch_points(parameters_, index))
      chances[std::ranges::find(levels, point) - levels.begin()] += 1.0 / 3;
    normalise(chances);
    return chances;
  }

  // In logits. A trial gives up about half of this on each range. A wide spread measures a slope
  // best, and a narrow one keeps the trials where the surface matters. So it narrows as trials
  // accumulate, and where draws or rivals make small differences easier to see.
  [[nodiscard]] double temperature(const Surface& surface) const {
    const auto count = static_cast<double>(parameters_.size());
    const double maturity = static_cast<double>(trials_.size()) / (120 * count);
    return std::min(0.5, 2.5 / count) * std::min(1.0, std::pow(maturity, -0.4)) *
           std::sqrt(surface.dispersion()) * (trials_.back().rival.empty() ? 1 : 0.6);
  }

  void favour_strong_values(const Surface& surface, const Point& best, std::size_t index,
                            std::vector<double>& chances) const {
    std::vector<double> strengths;
    for (const Eigen::VectorXd& terms : surface.along(best, index, levels_[index]))
      strengths.push_back(surface.strength(terms));
    const double highest = std::ranges::max(strengths);
    const double scale = temperature(surface);
    for (std::size_t i = 0; i < chances.size(); ++i)
      chances[i] *= std::exp((strengths[i] - highest) / scale);
    normalise(chances);
    // Some draws stay uniform. A value that lost early can then come back, and the report can say
    // how bad the worst ones are.
    const double uniform = parameters_[index].is_list()
                               ? 0.1
                               : std::max(0.01, 0.1 / static_cast<double>(parameters_.size()));
    for (double& chance : chances)
      chance = std::lerp(chance, 1 / static_cast<double>(chances.size()), uniform);
  }

  std::vector<Parameter> parameters_;
  Levels levels_;
  std::uint64_t seed_;
  std::vector<Trial> trials_;
};

}  // namespace

std::unique_ptr<Tuner> make_model_tuner(const std::vector<Parameter>& parameters,
                                        std::uint64_t seed) {
  return std::make_unique<ModelTuner>(parameters, seed);
}

}  // namespace pitlab::internal
