#include <pitlab/experiments/statistics/regression.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "../../benchmarks/stand_in_rules.hpp"

namespace pitlab::simulation {
namespace {

// Each pair is the first player's half points in its two games, from an opening of its own.
PairingResults results_of(const std::vector<std::array<int, 2>>& pairs) {
  PairingResults results;
  for (std::size_t i = 0; i < pairs.size(); ++i) results.add(i, pairs[i], {2 * i, 2 * i + 1});
  return results;
}

TEST(Sprt, AgreesWithFishtest) {
  std::ifstream file(PITLAB_SOURCE_DIR "/tests/vectors/sprt.jsonl");
  int rows = 0;
  for (std::string line; std::getline(file, line); ++rows) {
    SCOPED_TRACE(line);
    const auto row = nlohmann::json::parse(line);
    const auto counts = row["counts"].get<PairCounts>();
    for (const bool normalized : {false, true}) {
      const auto& expected = row[normalized ? "llr_normalized" : "llr_logistic"];
      if (expected.is_null()) continue;
      EXPECT_NEAR(log_likelihood_ratio(counts, {row["elo0"], row["elo1"], normalized}), expected,
                  1e-6 * (1 + std::abs(expected.get<double>())));
    }
    if (!row.contains("elo")) continue;
    std::vector<SampleCluster> samples(5);
    for (int i = 0; i < 5; ++i) samples[i] = {i / 2.0, 2, static_cast<double>(counts[i])};
    const Estimate estimate = Estimate::from_clusters(samples);
    EXPECT_NEAR(elo_of_score(estimate.mean), row["elo"], 1e-6);
    EXPECT_NEAR(likelihood_of_superiority(estimate), row["los"], 1e-9);
    EXPECT_NEAR(normalized_elo(counts), row["nelo"], 1e-6);
  }
  EXPECT_EQ(rows, 42);
}

// Near-equal agents split nearly every pair, and some outcomes never occur.
TEST(Sprt, IsSmoothWhenNearlyEveryPairIsLevel) {
  EXPECT_NEAR(log_likelihood_ratio({0, 11, 505, 1, 1}, {0, 2, false}), -2.3251, 1e-4);
  for (const bool normalized : {false, true}) {
    const SprtSettings settings{0, 2, normalized};
    for (int few = 0; few < 2 * 12 * 12 * 3; ++few) {
      PairCounts counts{few % 2, few / 2 % 12, 500, few / 24 % 12, few / 288};
      for (double before = log_likelihood_ratio(counts, settings); ++counts[2] < 510;) {
        const double now = log_likelihood_ratio(counts, settings);
        ASSERT_NEAR(now, std::exchange(before, now), 0.02) << testing::PrintToString(counts);
      }
    }
  }
}

TEST(Sprt, StopsOnSweepsAndOnEndlessDraws) {
  for (const bool normalized : {false, true}) {
    using Verdict = internal::SequentialTest::Verdict;
    for (const auto& [half_points, verdict] :
         {std::pair(4, Verdict::kH1), {0, Verdict::kH0}, {2, Verdict::kH0}}) {
      SequentialTest test({0, 10, normalized});
      while (!test.finished() && test.pairs() < 50000) test.add(half_points, test.pairs());
      EXPECT_EQ(test.verdict(), verdict);
    }
  }
}

TEST(Sprt, OnePairRepeatedIsNoEvidence) {
  SequentialTest test({0, 10, false});
  while (!test.finished()) test.add(4, 7);
  EXPECT_EQ(test.verdict(), internal::SequentialTest::Verdict::kUndecided);
}

TEST(Sprt, ErrorRatesAreAsAsked) {
  for (const bool h1_holds : {false, true}) {
    EXPECT_NEAR(simulate_sprt({0, 40, false, 0.1, 0.1}, 0.3, h1_holds, 1000).error, 0.1, 0.1 / 3);
    EXPECT_LE(simulate_sprt({0, 40, false, 0.1, 0.1}, 0.3, h1_holds, 500, {-1, 0, 1}).error, 0.12);
  }
}

TEST(Sprt, TheLikelyLengthIsNearThatOfSimulatedTests) {
  const SprtSettings settings{0, 10, false};
  Rng rng(1);
  for (const double win_chance : {0.5, 0.507, 0.55}) {
    std::vector<double> ratios;
    while (ratios.size() < 25) {
      SequentialTest test(settings);
      PairCounts counts{};
      double guess = 0;
      while (!test.finished()) {
        const int half_points =
            (rng.uniform() < win_chance ? 2 : 0) + (rng.uniform() < win_chance ? 2 : 0);
        ++counts[half_points];
        test.add(half_points, rng.next());
        if (test.pairs() == 200) guess = 200 + likely_pairs_left(counts, settings);
      }
      EXPECT_EQ(likely_pairs_left(counts, settings), 0);
      if (guess > 0) ratios.push_back(guess / static_cast<double>(test.pairs()));
    }
    std::ranges::sort(ratios);
    EXPECT_GT(ratios[ratios.size() / 2], 1.0 / 3) << win_chance;
    EXPECT_LT(ratios[ratios.size() / 2], 3) << win_chance;
  }
}

TEST(Intervals, CoverTheTruth) {
  for (const Scenario& scenario :
       {Scenario{0, 0.05, 1, 1}, {3, 0.05, 1, 1}, {0, 0.9, 0.2, 1}, {1, 0.05, 1, 5}}) {
    for (const int pairs : {10, 200}) {
      for (const Coverage& coverage : simulate_coverage(scenario, pairs, 1500)) {
        EXPECT_GE(coverage.share, 0.93) << scenario.lead << ' ' << pairs;
        if (pairs == 10 || scenario.pairs_per_opening > 1) continue;
        EXPECT_LE(coverage.width, 1.15) << scenario.lead << ' ' << scenario.draws;
      }
    }
  }
}

TEST(Intervals, CoverTheRatingsOfARoundRobin) {
  EXPECT_GE(simulate_ratings(Quantity::kRating, false, 0.5, 0.3, 5, 100, 1000).share, 0.93);
}

TEST(Intervals, CoverDifferencesAndSlopes) {
  for (const Quantity quantity : {Quantity::kDifference, Quantity::kSlope}) {
    const Coverage coverage =
        simulate_ratings(quantity, quantity == Quantity::kSlope, 0.7, 0.3, 1, 100, 1000);
    EXPECT_GE(coverage.share, 0.93);
    EXPECT_LE(coverage.width, 1.15);
  }
}

TEST(Intervals, CoverTheFiguresOfAnAnalysis) {
  for (const int pairs : {20, 100}) {
    EXPECT_GE(simulate_opening(0.6, 0.3, pairs, 1500).share, 0.93);
    EXPECT_GE(simulate_option_effect(0.3, pairs, 1500).share, 0.93);
    EXPECT_GE(simulate_mean_over_games(0.3, pairs, 1000).share, 0.93);
    for (const Coverage& coverage : simulate_trends(1, 0.3, pairs, 500))
      EXPECT_GE(coverage.share, 0.93);
    EXPECT_GE(simulate_ranks(0.3, pairs, 500).share, 0.93);
  }
}

TEST(Intervals, CoverTheFiguresOfMatchesThatWereCutOff) {
  for (const Coverage& coverage : simulate_matches(0.6, 60, 600)) EXPECT_GE(coverage.share, 0.93);
}

TEST(Intervals, SeparateRanksOnlyWhereTheyDoNotOverlap) {
  const std::vector<Interval> scores{{0.9, 0.85, 0.95}, {0.52, 0.48, 0.56}, {0.45, 0.41, 0.49}};
  std::vector<std::array<double, 3>> ranks;
  for (const auto& [value, low, high] : ranks_by_distance(scores, 0.5))
    ranks.push_back({value, low, high});
  EXPECT_EQ(ranks, (std::vector<std::array<double, 3>>{{3, 3, 3}, {1, 1, 2}, {2, 1, 2}}));
}

TEST(Intervals, FourWinsInFourProveLittle) {
  const PairingResults sweep = results_of({{2, 0}, {2, 0}});
  const Interval score = wilson_interval(sweep.agent_score());
  EXPECT_EQ(score.value, 1);
  EXPECT_LT(score.low, 0.5);
  EXPECT_LT(likelihood_of_superiority(sweep.agent_score()), 0.95);
  const Interval rating = Ratings(2, {{0, 1, &sweep}}).elo_difference(0, {1});
  EXPECT_LT(rating.low, 0);
  EXPECT_GT(rating.value, 0);
  EXPECT_LT(rating.high, 5000);
}

TEST(Intervals, AllDrawsLeaveDoubt) {
  const Interval score =
      wilson_interval(results_of(std::vector<std::array<int, 2>>(50, {1, 1})).agent_score());
  EXPECT_LT(score.low, 0.48);
  EXPECT_GT(score.high, 0.52);
}

TEST(Intervals, ARepeatedPairCountsOnce) {
  PairingResults repeated;
  for (int i = 0; i < 100; ++i) repeated.add(0, {2, 1}, {5, 6});
  EXPECT_EQ(repeated.games(), 200);
  EXPECT_EQ(repeated.distinct_games(), 2);
  EXPECT_EQ(wilson_interval(repeated.agent_score()).low,
            wilson_interval(results_of({{2, 1}}).agent_score()).low);
}

TEST(Ratings, FindACircleOnlyWhereThereIsOne) {
  const PairingResults wins = results_of(std::vector<std::array<int, 2>>(30, {2, 0}));
  EXPECT_EQ(find_cycle(3, {{0, 1, &wins}, {1, 2, &wins}, {2, 0, &wins}}), (std::vector{0, 1, 2}));
  EXPECT_TRUE(find_cycle(3, {{0, 1, &wins}, {1, 2, &wins}, {0, 2, &wins}}).empty());
}

TEST(Ratings, SeparateStrengthFromTheFirstMove) {
  Rng rng(1);
  const PairingResults results = Scenario{.lead = 1, .draws = 0.3}.play(50000, rng);
  const Ratings ratings(2, {{0, 1, &results}});
  EXPECT_NEAR(ratings.elo_difference(0, {0, 1}).value, kEloPerLogit / 2, 2);
  EXPECT_NEAR(ratings.elo_difference(1, {0, 1}).value, -kEloPerLogit / 2, 2);
  EXPECT_NEAR(ratings.first_move_advantage().value, 0.2 * kEloPerLogit, 4);
}

TEST(Regression, RecoversKnownCoefficients) {
  Rng rng(1);
  const Eigen::MatrixXd terms =
      Eigen::MatrixXd::NullaryExpr(200, 3, [&] { return rng.uniform() - 0.5; });
  const Eigen::VectorXd truth = Eigen::Vector3d(2, -1, 0.5);
  EXPECT_TRUE(least_squares(terms, terms * truth, 1e-9).isApprox(truth, 1e-6));
  const Eigen::VectorXd scores = logistic(terms * truth);
  EXPECT_TRUE(logistic_regression(terms, scores, Eigen::VectorXd::Constant(200, 100), 1e-9)
                  .isApprox(truth, 1e-3));
}

}  // namespace
}  // namespace pitlab::simulation
