// Internal. A value network's weights in floats, as they are trained and stored. The network is
//   output = output_bias + sum_j output_weight[j] * clamp(bias[j] + sum_i weight[i][j], 0, 1)^2
// where j runs over the hidden units, and i over the inputs that are 1.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/capabilities/network_inputs.hpp>

namespace pitlab::internal {

struct Weights {
  // Within these limits, the integer sums of inference cannot overflow.
  static constexpr int kMaxInputs = 8192;
  static constexpr int kMaxHidden = 512;
  static constexpr float kMaxWeight = 15;

  // Sets every weight to zero. Throws InputError if there are too many inputs.
  Weights(std::string game, InputLayout inputs, int hidden);
  // Returns a random hidden layer and a zero output layer, so that the network plays by material
  // alone. Throws InputError unless the game has network inputs or `observe`.
  static Weights untrained(const AnyGame& game, int hidden, std::uint64_t seed);

  // Offsets into `values`. All but the output bias begin a run of one value per hidden unit.
  [[nodiscard]] std::size_t input_offset(int input) const {
    return std::size_t{1} * input * hidden;
  }
  [[nodiscard]] std::size_t bias_offset() const { return input_offset(inputs.count); }
  [[nodiscard]] std::size_t output_offset() const { return input_offset(inputs.count + 1); }
  [[nodiscard]] std::size_t output_bias_offset() const { return input_offset(inputs.count + 2); }

  std::string game;  // The rule set that the network was trained on.
  InputLayout inputs;
  int hidden;  // The number of hidden units.
  std::vector<float> values;
};

}  // namespace pitlab::internal
