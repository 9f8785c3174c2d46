#include <pitlab/agents/network/learner.hpp>
#include <pitlab/core/system/parallel.hpp>

#include <gtest/gtest.h>

#include "agents/networks.hpp"

#include <cmath>

namespace pitlab::test {
namespace {

using internal::Learner;
using internal::Sample;

double plain_loss(const Weights& weights, const Sample& sample, std::optional<float> margin_scale) {
  const auto output = [&](int index) { return plain_output(weights, sample.active, index); };
  const double value = sample.lead + output(internal::kValueOutput);
  double loss = std::sqrt(value * value + 4) - sample.target * value;
  if (margin_scale) {
    const double error = std::abs(value - sample.target) / *margin_scale;
    loss = error < 1 ? error * error / 2 : error - 0.5;
  }
  double total = 0;
  for (const int index : sample.policy_outputs) total += std::exp(output(index));
  return loss + Learner::kPolicyWeight * (std::log(total) - output(sample.policy_outputs[0]));
}

Sample random_sample(std::uint64_t seed) {
  Rng rng(seed);
  Sample sample{random_inputs(rng), 0, 0, {1, 2}};
  // Both the result and the best move follow from whether the first input is active.
  const bool has_first = !sample.active.empty() && sample.active[0] == 0;
  sample.target = has_first ? 0.5F : -0.5F;
  if (has_first) sample.policy_outputs = {2, 1};
  return sample;
}

void draw_at_random(std::int64_t first, std::span<Sample> samples) {
  for (Sample& sample : samples) sample = random_sample(first++);
}

TEST(Learner, GradientsEqualFiniteDifferences) {
  constexpr float kStep = 1e-4F;
  Rng rng(1);
  for (const float lead : {0.0F, 1.0F, 9.0F}) {
    const auto margin_scale = lead == 1 ? std::nullopt : std::optional(2.0F);
    const Weights weights = random_weights(37, 0.5, rng);
    const Sample sample{random_inputs(rng), lead, -0.5F, {4, 1, 5}};
    Learner learner(weights, {margin_scale});
    learner.fit({/*count=*/1, /*batch_size=*/1, /*learning_rate=*/0},
                [&](std::int64_t /*first*/, std::span<Sample> samples) { samples[0] = sample; });
    const std::vector<float> mean_gradient = learner.mean_gradient().values;
    int nonzero_gradients = 0;
    for (std::size_t i = 0; i < weights.values.size(); ++i) {
      const auto loss = [&](float step) {
        Weights perturbed = weights;
        perturbed.values[i] += step;
        return plain_loss(perturbed, sample, margin_scale);
      };
      const double gradient = mean_gradient[i] / (1 - Learner::kBeta1);
      EXPECT_NEAR(gradient, (loss(kStep) - loss(-kStep)) / (2 * kStep), 0.001) << i;
      nonzero_gradients += static_cast<int>(std::abs(gradient) > 0.01);
    }
    EXPECT_GT(nonzero_gradients, 30);
  }
}

TEST(Learner, LearnsTheSameWeightsOnAnyNumberOfThreads) {
  Rng rng(2);
  const Weights start = random_weights(70, 0.2, rng);
  std::vector<Weights> results;
  for (const int threads : {1, 2, 5}) {
    const internal::ThreadLimit limit(threads);
    Learner learner(start, {std::nullopt, /*weight_decay=*/0.1F});
    learner.fit({/*count=*/60, /*batch_size=*/160, /*learning_rate=*/0.02F}, draw_at_random);
    results.push_back(learner.weights());
    EXPECT_EQ(results.back().values, results[0].values);
  }
  for (int seed = -20; seed < 0; ++seed) {
    const Sample fresh = random_sample(seed);
    const auto output = [&](int index) { return plain_output(results[0], fresh.active, index); };
    EXPECT_GT(output(internal::kValueOutput) * fresh.target, 0.3);
    EXPECT_GT(output(fresh.policy_outputs[0]), output(fresh.policy_outputs[1]) + 1);
  }
}

TEST(Learner, AnErrorOnOneThreadStopsTheOthers) {
  Rng rng(3);
  const internal::ThreadLimit limit(2);
  Learner learner(random_weights(64, 0.2, rng), {});
  const auto draw = [](std::int64_t first, std::span<Sample> samples) {
    if (first + std::ssize(samples) == 3 * 64) throw std::range_error("in the third batch");
    draw_at_random(first, samples);
  };
  EXPECT_THROW(learner.fit({/*count=*/9, /*batch_size=*/64, 0.01F}, draw), std::range_error);
}

}  // namespace
}  // namespace pitlab::test
