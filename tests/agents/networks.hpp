// Random networks, and their outputs by the plain formula.
#pragma once

#include <pitlab/agents/network/weights.hpp>

namespace pitlab::test {

using internal::Input;
using internal::Weights;

inline Weights randomised(Weights weights, double max_weight, Rng& rng) {
  for (float& value : weights.values)
    value = static_cast<float>(max_weight * (2 * rng.uniform() - 1));
  return weights;
}

// It has 40 inputs, and a policy for three moves.
inline Weights random_weights(int hidden, double max_weight, Rng& rng) {
  return randomised({"test", {"test", 40}, hidden, /*move_codes=*/3}, max_weight, rng);
}

inline std::vector<Input> random_inputs(Rng& rng) {
  std::vector<Input> active;
  for (Input input = 0; input < 40; ++input) {
    if (rng.below(3) == 0) active.push_back(input);
  }
  return active;
}

inline double plain_output(const Weights& weights, const std::vector<Input>& active, int output) {
  double total = weights.values[weights.output_bias_offset() + output];
  for (int unit = 0; unit < weights.hidden; ++unit) {
    const auto weight = [&](int row) { return weights.values[weights.offset(row) + unit]; };
    double sum = weight(weights.bias_row());
    for (const Input input : active) sum += weight(input);
    sum = std::clamp(sum, 0.0, 1.0);
    total += sum * sum * weight(weights.output_row(output));
  }
  return total;
}

}  // namespace pitlab::test
