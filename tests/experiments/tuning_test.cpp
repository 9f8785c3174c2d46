#include <pitlab/experiments/kinds/tune/surface.hpp>

#include <gtest/gtest.h>

#include <algorithm>

#include "../../benchmarks/synthetic_tuning.hpp"

namespace pitlab::simulation {
namespace {

using internal::Parameter;

double median_loss(const TuningProblem& problem, const std::string& method) {
  std::array<double, 5> losses{};
  for (int seed = 0; seed < 5; ++seed)
    losses[seed] = problem.loss(problem.tune(method, 4000, seed));
  std::sort(losses.begin(), losses.end());
  return losses[2];
}

TEST(Tuners, FindAKnownOptimum) {
  const TuningProblem problem{2, TuningProblem::Shape::kSmooth};
  ASSERT_GT(problem.loss({0, 0}), 40);
  EXPECT_LT(median_loss(problem, "model"), 5);
  EXPECT_LT(median_loss(problem, "spsa"), 10);
}

TEST(Tuners, TellAnIdleParameterFromOneThatMatters) {
  const TuningProblem problem{2, TuningProblem::Shape::kIdle};
  const std::vector<Parameter> parameters(2, {.name = "x", .min = -1, .max = 1});
  Rng rng(1);
  std::array<int, 2> detected{};
  for (int run = 0; run < 100; ++run) {
    std::vector<internal::Trial> trials(200);
    for (auto& [point, score] : trials) {
      point = {2 * rng.uniform() - 1, 2 * rng.uniform() - 1};
      score = static_cast<double>(rng.uniform() <
                                  internal::score_of_elo(100 - 2 * problem.loss(point)));
    }
    const auto responses = internal::fit_responses(parameters, trials, {0, 0}, false);
    for (int i = 0; i < 2; ++i) detected[i] += static_cast<int>(responses[i].p_value < 0.05);
  }
  EXPECT_GE(detected[0], 95);
  EXPECT_LE(detected[1], 11);
}

TEST(Parameters, MapValuesToCoordinatesAndBack) {
  const Parameter scale{.name = "x", .min = 0.05, .max = 5, .log = true};
  EXPECT_EQ(scale.value_at(-1), "0.05");
  EXPECT_EQ(scale.value_at(0), "0.5");
  EXPECT_EQ(scale.value_at(1), "5");
  const Parameter whole{.name = "n", .min = 1, .max = 3, .integer = true};
  EXPECT_EQ(whole.grid_coordinates(10), (std::vector<double>{-1, 0, 1}));
  const Parameter list{.name = "l", .values = {"a", "b", "c"}};
  for (const auto& value : list.values) EXPECT_EQ(list.value_at(list.coordinate_of(value)), value);
}

}  // namespace
}  // namespace pitlab::simulation
