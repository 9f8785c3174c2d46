#include <gtest/gtest.h>

#include <algorithm>

#include "../../benchmarks/synthetic_tuning.hpp"

namespace pitlab::simulation {
namespace {

using internal::Parameter;

double median_loss(const TuningProblem& problem, const std::string& method) {
  std::array<double, 5> losses{};
  for (int seed = 0; seed < 5; ++seed)
    losses[seed] = problem.loss(problem.tune(method, 4000, seed).best);
  std::sort(losses.begin(), losses.end());
  return losses[2];
}

TEST(Tuners, FindAKnownOptimum) {
  const TuningProblem problem{2, TuningProblem::Shape::kSmooth};
  ASSERT_GT(problem.loss({0, 0}), 40);
  EXPECT_LT(median_loss(problem, "model"), 5);
  EXPECT_LT(median_loss(problem, "spsa"), 10);
}

TEST(Tuners, SwitchOnWhatGainsAmongTwentyParameters) {
  const TuningProblem problem{20, TuningProblem::Shape::kConditional};
  ASSERT_GT(problem.loss(internal::Point(20, -0.1)), 200);
  const internal::Point best = problem.tune("model", 8000, /*seed=*/0).best;
  EXPECT_LT(problem.loss(best), 45);
  EXPECT_GT(best[0], 0);
  EXPECT_LT(best[3], 0);
}

TEST(Tuners, TellAnIdleParameterFromOneThatMatters) {
  const TuningProblem problem{2, TuningProblem::Shape::kIdle};
  const std::vector<Parameter> parameters = problem.parameters();
  const internal::Levels levels = levels_of(parameters, /*points=*/11);
  Rng rng(1);
  std::array<int, 2> detected{};
  for (int run = 0; run < 100; ++run) {
    std::vector<internal::Trial> trials(200);
    for (internal::Trial& trial : trials) {
      trial.point = {2 * rng.uniform() - 1, 2 * rng.uniform() - 1};
      trial.score = static_cast<double>(
          rng.uniform() < internal::score_of_elo(100 - 2 * problem.loss(trial.point)));
    }
    const internal::Surface surface(parameters, trials,
                                    {.favours_recent = false, .for_effects = true});
    for (int i = 0; i < 2; ++i)
      detected[i] += static_cast<int>(importance_of(surface, {0, 0}, i, levels[i]).p_value < 0.05);
  }
  EXPECT_GE(detected[0], 95);
  EXPECT_LE(detected[1], 11);
}

TEST(Tuners, ReportIntervalsThatHoldTheTruth) {
  for (const double share :
       TuningProblem{2, TuningProblem::Shape::kSmooth}.coverages(2000, /*runs=*/30))
    EXPECT_GE(share, 0.85);
}

TEST(Parameters, AnInactiveSwitchCountsAsItsDefault) {
  std::vector<Parameter> chain(3, {.name = "switch", .values = {"false", "true"}});
  const double off = chain[0].coordinate_of("false");
  const double on = chain[0].coordinate_of("true");
  for (const std::size_t i : {0, 1}) chain[i].needs = {{"the next", {{i + 1, on, true, false}}}};
  const auto inactive = [&](const internal::Point& point) {
    return 3 - std::ranges::count(unmet_needs(chain, point), nullptr);
  };
  EXPECT_EQ(inactive({on, on, on}), 0);
  EXPECT_EQ(inactive({on, off, on}), 1);
  EXPECT_EQ(inactive({on, on, off}), 2);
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
