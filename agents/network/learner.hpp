// Internal. Gradient descent on a network's weights, by Adam (Kingma and Ba 2015). Every sum has a
// fixed order, so every processor gets the same weights.
#pragma once

#include <pitlab/agents/network/weights.hpp>

namespace pitlab::internal {

// Maps a value to the result that it predicts, from -1 to 1, in a game without margins.
float expected_result(float value);

// `active` lists the inputs that are 1. All values are from the mover's point of view.
class Learner {
 public:
  // A target is a final margin, or else a result from -1 to 1.
  Learner(Weights weights, bool targets_are_margins);

  [[nodiscard]] const Weights& weights() const { return weights_; }
  [[nodiscard]] const std::vector<float>& gradient() const { return gradient_; }

  float output(std::span<const Input> active);
  // Adds one position's gradient, and returns its loss. The prediction is `lead` plus the output.
  float add_gradient(std::span<const Input> active, int lead, float target);
  // Makes one Adam update, and clears the gradient.
  void step(float learning_rate);

 private:
  Weights weights_;
  bool targets_are_margins_;
  std::vector<float> gradient_;
  std::vector<float> first_moment_;
  std::vector<float> second_moment_;
  float beta1_power_ = 1;  // Each beta to the power of the steps made, for Adam's bias correction.
  float beta2_power_ = 1;
  std::vector<float> clamped_;  // Each hidden unit's clamped sum in the last call of `output`.
  std::vector<float> scratch_;
};

}  // namespace pitlab::internal
