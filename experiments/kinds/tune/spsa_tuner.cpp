// Simultaneous perturbation (Spall 1998): two trials on opposite sides of the current point, from
// one opening, estimate the slope along every parameter at once.
#include <pitlab/core/rng.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {
namespace {

class SpsaTuner final : public Tuner {
 public:
  SpsaTuner(std::vector<Parameter> parameters, Point origin, std::int64_t trials,
            std::uint64_t seed)
      : parameters_(std::move(parameters)),
        at_(std::move(origin)),
        stand_(at_),
        late_sum_(at_.size()),
        steps_(trials / 2),
        seed_(seed) {}

  [[nodiscard]] double least_trials() const override {
    return std::max(20.0, 4.0 * static_cast<double>(at_.size()));
  }
  [[nodiscard]] std::int64_t trials_per_opening() const override { return 2; }
  [[nodiscard]] std::int64_t batch_size() const override {
    return std::min<std::int64_t>(trials_a_stand() - trials_ % trials_a_stand(), 4096);
  }

  [[nodiscard]] std::vector<Point> propose(std::int64_t count) const override {
    std::vector<Point> points;
    for (std::int64_t trial = trials_; std::ssize(points) < count; ++trial) {
      Point& point = points.emplace_back(stand_);
      const Point offset = perturbation(trial / 2);
      for (std::size_t i = 0; i < point.size(); ++i) {
        point[i] = std::clamp(point[i] + (trial % 2 == 0 ? offset[i] : -offset[i]), -1.0, 1.0);
      }
    }
    return points;
  }

  void add(const Trial& trial) override {
    if (trials_ % 2 == 1) learn(trials_ / 2, last_score_ - trial.score);
    last_score_ = trial.score;
    if (++trials_ % trials_a_stand() == 0) stand_ = at_;
  }

  // The mean of the second half of the path, which is steadier than its end (Polyak and Ruppert).
  [[nodiscard]] Point recommend() const override {
    Point mean = late_sum_;
    const std::int64_t late_steps = trials_ / 2 - steps_ / 2;
    for (double& coordinate : mean) coordinate /= static_cast<double>(late_steps);
    return late_steps > 0 ? mean : at_;
  }

 private:
  // The perturbation and the gain shrink at Spall's rates. The last gain is the total over the
  // steps.
  static constexpr double kFinalPerturbation = 0.3;
  static constexpr double kTotalGain = 40;

  // So many trials are centred on one point of the path, so that they can be played at once.
  [[nodiscard]] std::int64_t trials_a_stand() const {
    return 2 * std::max<std::int64_t>(steps_ / 200, 4);
  }

  [[nodiscard]] double shrink(std::int64_t step, double power) const {
    const auto steps = static_cast<double>(steps_);
    return std::pow(1.1 * steps / (static_cast<double>(step) + 0.1 * steps), power);
  }

  [[nodiscard]] Point perturbation(std::int64_t step) const {
    Rng rng(combine(seed_, step));
    Point offset(at_.size());
    for (std::size_t i = 0; i < offset.size(); ++i) {
      // It must reach a different value, where there are only a few.
      const Parameter& parameter = parameters_[i];
      double least = parameter.integer ? 1.01 / (parameter.max - parameter.min) : 0;
      if (parameter.is_list()) least = 1.01 / static_cast<double>(parameter.values.size());
      offset[i] =
          (2 * rng.below(2) - 1) * std::max(least, kFinalPerturbation * shrink(step, 0.101));
    }
    return offset;
  }

  void learn(std::int64_t step, double lead) {
    const double gain =
        std::min(kTotalGain / static_cast<double>(steps_), 0.05) * shrink(step, 0.602);
    const Point offset = perturbation(step);
    for (std::size_t i = 0; i < at_.size(); ++i) {
      at_[i] = std::clamp(at_[i] + gain * lead / (2 * offset[i]), -1.0, 1.0);
      if (step >= steps_ / 2) late_sum_[i] += at_[i];
    }
  }

  std::vector<Parameter> parameters_;
  Point at_;
  Point stand_;
  Point late_sum_;
  std::int64_t steps_;
  std::int64_t trials_ = 0;
  double last_score_ = 0;
  std::uint64_t seed_;
};

}  // namespace

std::unique_ptr<Tuner> make_spsa_tuner(const std::vector<Parameter>& parameters, Point origin,
                                       std::int64_t trials, std::uint64_t seed) {
  return std::make_unique<SpsaTuner>(parameters, std::move(origin), trials, seed);
}

}  // namespace pitlab::internal
