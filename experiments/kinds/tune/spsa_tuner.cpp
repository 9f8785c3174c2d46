// Simultaneous perturbation stochastic approximation (SPSA; Spall 1998). A step is two trials from
// one opening, on opposite sides of the current point, which estimate the whole gradient at once.
#include <pitlab/core/rng.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {
namespace {

class SpsaTuner final : public Tuner {
 public:
  SpsaTuner(std::vector<Parameter> parameters, std::int64_t trials, std::uint64_t seed)
      : parameters_(std::move(parameters)), seed_(seed) {
    Point origin;
    for (const Parameter& parameter : parameters_) origin.push_back(parameter.untuned.value_or(0));
    start(origin, trials);
  }

  // The gain has decayed by the end of a schedule, so an extension has a schedule of its own.
  void extend(std::int64_t trials) override {
    seed_ = combine(seed_, "extended");
    start(recommend(), trials);
  }

  [[nodiscard]] double min_trials() const override {
    return std::max(20.0, 4.0 * static_cast<double>(current_.size()));
  }
  [[nodiscard]] std::int64_t trials_per_opening() const override { return 2; }
  [[nodiscard]] std::int64_t batch_size() const override {
    return std::min<std::int64_t>(trials_per_centre() - trials_ % trials_per_centre(), 4096);
  }

  [[nodiscard]] std::vector<Point> propose(std::int64_t count) const override {
    std::vector<Point> points;
    for (std::int64_t trial = trials_; std::ssize(points) < count; ++trial) {
      Point& point = points.emplace_back(centre_);
      const Point offset = perturbation(trial / 2);
      for (std::size_t i = 0; i < point.size(); ++i)
        point[i] = std::clamp(point[i] + (trial % 2 == 0 ? offset[i] : -offset[i]), -1.0, 1.0);
    }
    return points;
  }

  void add(const Trial& trial) override {
    if (trials_ % 2 == 1) gradient_step(trials_ / 2, last_score_ - trial.score);
    last_score_ = trial.score;
    ++trials_;
    if (trials_ % trials_per_centre() == 0) centre_ = current_;
  }

  // Polyak-Ruppert averaging: the mean of the second half of the path is steadier than its end.
  [[nodiscard]] Point recommend() const override {
    Point mean = late_sum_;
    const std::int64_t late_steps = trials_ / 2 - steps_ / 2;
    for (double& coordinate : mean) coordinate /= static_cast<double>(late_steps);
    return late_steps > 0 ? mean : current_;
  }

 private:
  // The perturbation decays to kFinalPerturbation, and the gain to min(kTotalGain / steps_, 0.05).
  static constexpr double kFinalPerturbation = 0.3;
  static constexpr double kTotalGain = 40;

  void start(const Point& origin, std::int64_t trials) {
    current_ = centre_ = origin;
    late_sum_.assign(origin.size(), 0);
    steps_ = trials / 2;
    trials_ = 0;
  }

  // So many consecutive trials perturb the same point, so that they can be played in parallel.
  [[nodiscard]] std::int64_t trials_per_centre() const {
    return 2 * std::max<std::int64_t>(steps_ / 200, 4);
  }

  // Spall's decay with the exponent `power`, scaled to reach 1 at the end of the run.
  [[nodiscard]] double decay(std::int64_t step, double power) const {
    const auto steps = static_cast<double>(steps_);
    return std::pow(1.1 * steps / (static_cast<double>(step) + 0.1 * steps), power);
  }

  [[nodiscard]] Point perturbation(std::int64_t step) const {
    Rng rng(combine(seed_, step));
    Point offset(current_.size());
    for (std::size_t i = 0; i < offset.size(); ++i) {
      // The perturbation of an integer or a list must be large enough to reach a different value.
      const Parameter& parameter = parameters_[i];
      double min_size = parameter.integer ? 1.01 / (parameter.max - parameter.min) : 0;
      if (parameter.is_list()) min_size = 1.01 / static_cast<double>(parameter.values.size());
      offset[i] =
          (2 * rng.below(2) - 1) * std::max(min_size, kFinalPerturbation * decay(step, 0.101));
    }
    return offset;
  }

  // `lead` is the score on the plus side of the perturbation, less the score on the minus side.
  void gradient_step(std::int64_t step, double lead) {
    const double gain =
        std::min(kTotalGain / static_cast<double>(steps_), 0.05) * decay(step, 0.602);
    const Point offset = perturbation(step);
    for (std::size_t i = 0; i < current_.size(); ++i) {
      current_[i] = std::clamp(current_[i] + gain * lead / (2 * offset[i]), -1.0, 1.0);
      if (step >= steps_ / 2) late_sum_[i] += current_[i];
    }
  }

  std::vector<Parameter> parameters_;
  Point current_;
  Point centre_;            // The point that trials perturb: a recent value of `current_`.
  Point late_sum_;          // The sum of `current_` over the second half of the steps.
  std::int64_t steps_ = 0;  // The number of steps in the whole schedule.
  std::int64_t trials_ = 0;
  double last_score_ = 0;
  std::uint64_t seed_;
};

}  // namespace

std::unique_ptr<Tuner> make_spsa_tuner(const std::vector<Parameter>& parameters,
                                       std::int64_t trials, std::uint64_t seed) {
  return std::make_unique<SpsaTuner>(parameters, trials, seed);
}

}  // namespace pitlab::internal
