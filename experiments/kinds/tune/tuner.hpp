// Internal. The tuning methods. Each is a function of the seed and the trials so far, and the size
// of a batch depends only on their number, so neither threads nor resuming can change a result.
#pragma once

#include <pitlab/experiments/kinds/tune/parameter.hpp>

#include <cstdint>
#include <memory>

namespace pitlab::internal {

class Tuner {
 public:
  virtual ~Tuner() = default;

  // Fewer trials than this could teach it nothing.
  [[nodiscard]] virtual double least_trials() const = 0;
  // So many trials in a row share an opening and an opponent.
  [[nodiscard]] virtual std::int64_t trials_per_opening() const { return 1; }
  // How many trials can be proposed before it must hear their results.
  [[nodiscard]] virtual std::int64_t batch_size() const = 0;
  // The next trials after those that were added.
  [[nodiscard]] virtual std::vector<Point> propose(std::int64_t count) const = 0;
  virtual void add(const Trial& trial) = 0;
  [[nodiscard]] virtual Point recommend() const = 0;
};

std::unique_ptr<Tuner> make_model_tuner(const std::vector<Parameter>& parameters,
                                        std::uint64_t seed);
// It starts from `origin`, and paces itself for so many trials.
std::unique_ptr<Tuner> make_spsa_tuner(const std::vector<Parameter>& parameters, Point origin,
                                       std::int64_t trials, std::uint64_t seed);
std::unique_ptr<Tuner> make_grid_tuner(const std::vector<Parameter>& parameters, int points);

}  // namespace pitlab::internal
