// Internal. A network in floats, as it is trained and stored:
//   output = output_bias + sum of output[j] * clamp(bias[j] + sum of row(i)[j], 0, 1)^2
// where i goes over the inputs that are on.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/capabilities/network_inputs.hpp>

namespace pitlab::internal {

struct Weights {
  // Within these, the integer sums cannot overflow.
  static constexpr int kMostInputs = 8192;
  static constexpr int kMostHidden = 512;
  static constexpr float kLargest = 15;

  // All zero. Throws InputError for too many inputs.
  Weights(std::string game, InputLayout inputs, int hidden);
  // Its output is zero, so it plays by material alone. Throws InputError unless the game can be
  // observed.
  static Weights untrained(const AnyGame& game, int hidden, std::uint64_t seed);

  // Places in `values`.
  [[nodiscard]] std::size_t row(int input) const { return std::size_t{1} * input * hidden; }
  [[nodiscard]] std::size_t bias() const { return row(inputs.count); }
  [[nodiscard]] std::size_t output() const { return row(inputs.count + 1); }
  [[nodiscard]] std::size_t output_bias() const { return row(inputs.count + 2); }

  std::string game;  // The rule set that it was trained on.
  InputLayout inputs;
  int hidden;
  std::vector<float> values;
};

}  // namespace pitlab::internal
