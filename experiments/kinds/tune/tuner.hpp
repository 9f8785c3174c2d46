// Internal. The tuning methods. A trial is a pair of games that tries out one point. Proposals
// depend only on the seed and the trials so far, and batch sizes only on the number of trials, so
// neither threads nor resuming can change a result.
#pragma once

#include <pitlab/experiments/kinds/tune/parameter.hpp>

#include <cstdint>
#include <memory>

namespace pitlab::internal {

class Tuner {
 public:
  virtual ~Tuner() = default;

  // The fewest trials from which the method can learn anything. A grid's may overflow an integer.
  [[nodiscard]] virtual double min_trials() const = 0;
  // The number of consecutive trials that share an opening and an opponent.
  [[nodiscard]] virtual std::int64_t trials_per_opening() const { return 1; }
  // How many trials the tuner can propose before it needs their results.
  [[nodiscard]] virtual std::int64_t batch_size() const = 0;
  // Whether a trial may play a rival with values of its own. propose() then gives both points.
  [[nodiscard]] virtual bool takes_rivals() const { return false; }
  // The points of the trials that follow those already added.
  [[nodiscard]] virtual std::vector<Point> propose(std::int64_t count) const = 0;
  virtual void add(const Trial& trial) = 0;
  [[nodiscard]] virtual Point recommend() const = 0;
  // Says that so many more trials will follow those that were planned.
  virtual void extend(std::int64_t /*trials*/) {}
};

std::unique_ptr<Tuner> make_model_tuner(const std::vector<Parameter>& parameters,
                                        std::uint64_t seed);
// SPSA starts from the untuned values, and fits its gain schedule to a total of `trials`.
std::unique_ptr<Tuner> make_spsa_tuner(const std::vector<Parameter>& parameters,
                                       std::int64_t trials, std::uint64_t seed);
std::unique_ptr<Tuner> make_grid_tuner(const std::vector<Parameter>& parameters, int points);

}  // namespace pitlab::internal
