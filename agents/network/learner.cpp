#include <pitlab/agents/network/learner.hpp>

#include <Eigen/Core>

namespace pitlab::internal {
namespace {

// A value of kValueScale predicts a result of 0.71.
constexpr float kValueScale = 2;
// The loss on a margin is quadratic up to this error, and linear beyond (Huber 1964).
constexpr float kHuberDelta = 4;

Eigen::Map<Eigen::ArrayXf> segment(std::vector<float>& values, std::size_t first, int count) {
  return {&values[first], count};
}

Eigen::Map<Eigen::ArrayXf> as_array(std::vector<float>& values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace

// Unlike a logistic curve, this sigmoid needs no exp, which maths libraries round differently.
float expected_result(float value) {
  return value / std::sqrt(value * value + kValueScale * kValueScale);
}

Learner::Learner(Weights weights, bool targets_are_margins)
    : weights_(std::move(weights)),
      targets_are_margins_(targets_are_margins),
      gradient_(weights_.values.size()),
      first_moment_(gradient_.size()),
      second_moment_(gradient_.size()),
      clamped_(weights_.hidden),
      scratch_(weights_.hidden) {}

float Learner::output(std::span<const Input> active) {
  const int hidden = weights_.hidden;
  auto sums = as_array(clamped_);
  sums = segment(weights_.values, weights_.bias_offset(), hidden);
  for (const Input input : active)
    sums += segment(weights_.values, weights_.input_offset(input), hidden);
  sums = sums.max(0.0F).min(1.0F);
  as_array(scratch_) = sums.square() * segment(weights_.values, weights_.output_offset(), hidden);
  // Pairwise summation vectorises, and adds in the same order on every instruction set.
  for (int count = hidden; count > 1; count -= count / 2)
    segment(scratch_, 0, count / 2) += segment(scratch_, count - count / 2, count / 2);
  return scratch_[0] + weights_.values.back();
}

float Learner::add_gradient(std::span<const Input> active, int lead, float target) {
  const float value = static_cast<float>(lead) + output(active);
  // `delta` is the derivative of the loss with respect to the value.
  const float delta = targets_are_margins_ ? std::clamp(value - target, -kHuberDelta, kHuberDelta)
                                           : expected_result(value) - target;
  const int hidden = weights_.hidden;
  const auto sums = as_array(clamped_);
  auto hidden_deltas = as_array(scratch_);
  hidden_deltas = 2 * delta * sums * (sums < 1).cast<float>() *
                  segment(weights_.values, weights_.output_offset(), hidden);
  for (const Input input : active)
    segment(gradient_, weights_.input_offset(input), hidden) += hidden_deltas;
  segment(gradient_, weights_.bias_offset(), hidden) += hidden_deltas;
  segment(gradient_, weights_.output_offset(), hidden) += delta * sums.square();
  gradient_.back() += delta;
  if (targets_are_margins_) return delta * (value - target - delta / 2);
  return std::sqrt(value * value + kValueScale * kValueScale) - target * value;
}

void Learner::step(float learning_rate) {
  constexpr float kBeta1 = 0.9F;
  constexpr float kBeta2 = 0.999F;
  constexpr float kEpsilon = 1e-3F;
  // kTiny keeps the moments of inputs that are never active from decaying to slow subnormals.
  constexpr float kTiny = 1e-12F;
  auto gradient = as_array(gradient_);
  auto m = as_array(first_moment_);
  auto v = as_array(second_moment_);
  auto values = as_array(weights_.values);
  beta1_power_ *= kBeta1;
  beta2_power_ *= kBeta2;
  m = kBeta1 * m + (1 - kBeta1) * gradient + kTiny;
  v = kBeta2 * v + (1 - kBeta2) * gradient.square() + kTiny;
  const float step_size = learning_rate * std::sqrt(1 - beta2_power_) / (1 - beta1_power_);
  values = (values - step_size * m / (v.sqrt() + kEpsilon))
               .max(-Weights::kMaxWeight)
               .min(Weights::kMaxWeight);
  gradient.setZero();
}

}  // namespace pitlab::internal
