#include <pitlab/agents/network/learner.hpp>

#include <Eigen/Core>

namespace pitlab::internal {
namespace {

// A lead of this much predicts a result of 0.71.
constexpr float kTellingLead = 2;
// An error in a margin counts squared up to this, and in proportion beyond (Huber 1964).
constexpr float kLargeError = 4;

Eigen::Map<Eigen::ArrayXf> part_of(std::vector<float>& values, std::size_t first, int count) {
  return {&values[first], count};
}

Eigen::Map<Eigen::ArrayXf> all_of(std::vector<float>& values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace

// Unlike a logistic curve it needs no exp, which libraries round apart.
float expected_result(float value) {
  return value / std::sqrt(value * value + kTellingLead * kTellingLead);
}

Learner::Learner(Weights weights, bool margins)
    : weights_(std::move(weights)),
      margins_(margins),
      gradient_(weights_.values.size()),
      mean_(gradient_.size()),
      mean_square_(gradient_.size()),
      sums_(weights_.hidden),
      terms_(weights_.hidden) {}

float Learner::output(std::span<const Input> on) {
  const auto weights = [&](std::size_t first) {
    return part_of(weights_.values, first, weights_.hidden);
  };
  auto sums = all_of(sums_);
  sums = weights(weights_.bias());
  for (const Input input : on) sums += weights(weights_.row(input));
  sums = sums.max(0.0F).min(1.0F);
  all_of(terms_) = sums.square() * weights(weights_.output());
  // Adding halves to each other vectorises, without leaving the order to the instruction set.
  for (int count = weights_.hidden; count > 1; count -= count / 2)
    part_of(terms_, 0, count / 2) += part_of(terms_, count - count / 2, count / 2);
  return terms_[0] + weights_.values.back();
}

float Learner::add(std::span<const Input> on, int lead, float target) {
  const float value = static_cast<float>(lead) + output(on);
  const float slope = margins_ ? std::clamp(value - target, -kLargeError, kLargeError)
                               : expected_result(value) - target;
  const auto gradient = [&](std::size_t first) {
    return part_of(gradient_, first, weights_.hidden);
  };
  const auto sums = all_of(sums_);
  auto slopes = all_of(terms_);
  slopes = 2 * slope * sums * (sums < 1).cast<float>() *
           part_of(weights_.values, weights_.output(), weights_.hidden);
  for (const Input input : on) gradient(weights_.row(input)) += slopes;
  gradient(weights_.bias()) += slopes;
  gradient(weights_.output()) += slope * sums.square();
  gradient_.back() += slope;
  if (margins_) return slope * (value - target - slope / 2);
  return std::sqrt(value * value + kTellingLead * kTellingLead) - target * value;
}

void Learner::step(float rate) {
  constexpr std::array kMemory{0.9F, 0.999F};
  // It keeps the means of inputs that are never on from sinking to slow, subnormal numbers.
  constexpr float kTiny = 1e-12F;
  auto gradient = all_of(gradient_);
  auto mean = all_of(mean_);
  auto mean_square = all_of(mean_square_);
  auto values = all_of(weights_.values);
  unfilled_ = {unfilled_[0] * kMemory[0], unfilled_[1] * kMemory[1]};
  mean = kMemory[0] * mean + (1 - kMemory[0]) * gradient + kTiny;
  mean_square = kMemory[1] * mean_square + (1 - kMemory[1]) * gradient.square() + kTiny;
  const float stride = rate * std::sqrt(1 - unfilled_[1]) / (1 - unfilled_[0]);
  values = (values - stride * mean / (mean_square.sqrt() + 1e-3F))
               .max(-Weights::kLargest)
               .min(Weights::kLargest);
  gradient.setZero();
}

}  // namespace pitlab::internal
