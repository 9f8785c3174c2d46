// Internal. A network's weights in floats, as they are trained and stored. It has one hidden layer:
//   activation[j] = clamp(bias[j] + sum_i weight[i][j], 0, 1)^2
//   output[k] = output_bias[k] + sum_j output_weight[k][j] * activation[j]
// where i runs over the inputs that are 1. The first output is the value. A network with a policy
// has a further one, a logit, for each move of each player.
#pragma once

#include <pitlab/agents/network/encoding.hpp>

namespace pitlab::internal {

inline constexpr int kValueOutput = 0;
constexpr int policy_output(Move move, int seat) { return 1 + 2 * move + seat; }

struct Weights {
  // Within these limits, the integer sums of inference cannot overflow.
  static constexpr int kMaxInputs = 32'768;
  static constexpr int kMaxHidden = 512;
  static constexpr int kMaxMoveCodes = 2048;
  static constexpr float kMaxWeight = 15;

  // Sets every weight to zero. Throws InputError if there are too many inputs.
  Weights(std::string game, InputLayout inputs, int hidden, int move_codes = 0);
  // Returns a random hidden layer and no policy. The value's weights are zero, so that the network
  // plays by material alone. Throws InputError if a network could see nothing of the game.
  static Weights untrained(const AnyGame& game, int hidden, std::uint64_t seed);

  // A policy that is new favours no move. 0 removes the policy.
  void set_move_codes(int count);

  // The matrix has a row for each input, then one of biases, and then one for each output.
  [[nodiscard]] int bias_row() const { return inputs.count; }
  [[nodiscard]] int output_row(int output) const { return inputs.count + 1 + output; }
  [[nodiscard]] int outputs() const { return 1 + 2 * move_codes; }
  [[nodiscard]] int rows() const { return output_row(outputs()); }
  // The index in `values` of a row's weight for the first hidden unit.
  [[nodiscard]] std::size_t offset(int row) const { return std::size_t{1} * row * hidden; }
  [[nodiscard]] std::size_t output_bias_offset() const { return offset(rows()); }

  std::string game;  // The rule set that the network was trained on.
  InputLayout inputs;
  int hidden;                 // The number of hidden units.
  int move_codes;             // Those that the policy knows, or 0 without a policy.
  std::vector<float> values;  // The matrix, and then the outputs' biases.
};

}  // namespace pitlab::internal
