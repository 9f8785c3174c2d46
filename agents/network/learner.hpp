// Internal. Gradient descent on a network's weights, by Adam (Kingma and Ba 2015). Every sum has a
// fixed order, so every processor gets the same weights.
#pragma once

#include <pitlab/agents/network/weights.hpp>

namespace pitlab::internal {

// The result, from -1 to 1, that a value predicts in a game without margins.
float expected_result(float value);

class Learner {
 public:
  // Targets are margins, or else results.
  Learner(Weights weights, bool margins);

  [[nodiscard]] const Weights& weights() const { return weights_; }
  [[nodiscard]] const std::vector<float>& gradient() const { return gradient_; }

  float output(std::span<const Input> on);
  // Adds one position's gradient, and returns its loss. All is from the mover's side.
  float add(std::span<const Input> on, int lead, float target);
  // Follows the gradient, and clears it.
  void step(float rate);

 private:
  Weights weights_;
  bool margins_;
  std::vector<float> gradient_;
  std::vector<float> mean_;
  std::vector<float> mean_square_;
  std::array<float, 2> unfilled_{1, 1};  // The shares of those two that are still their zeros.
  std::vector<float> sums_;
  std::vector<float> terms_;
};

}  // namespace pitlab::internal
