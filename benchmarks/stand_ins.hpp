// Seeded stand-in players of known strength, for checking the statistics by simulation. The tests
// run a small version of what the benchmark prints in full.
#pragma once

#include <pitlab/core/rng.hpp>
#include <pitlab/experiments/statistics/ratings.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pitlab::simulation {

using namespace internal;  // NOLINT(google-build-using-namespace)

// There are nine kinds of opening, equally likely. A kind is two of these effects: how much the
// opening favours the first player, and how much it favours the agent.
inline constexpr std::array<double, 3> kOpeningEffects{-1, 0, 1};

// An agent and its opponent, who play pairs of games. The agent moves first in a pair's first game.
struct Scenario {
  double lead = 0;          // The agent's lead over its opponent, in logits.
  double draws = 0;         // The share of an even game that is drawn.
  double opening_bias = 0;  // In logits, for a seat. The bias for an agent is half as large.
  int pairs_per_opening = 1;

  // The first player's expected score in each game of a pair.
  [[nodiscard]] std::array<double, 2> expected(int opening_kind) const {
    const double seat = 0.2 + opening_bias * kOpeningEffects[opening_kind % 3];
    const double agent = lead + opening_bias / 2 * kOpeningEffects[opening_kind / 3];
    return {1 / (1 + std::exp(-seat - agent)), 1 / (1 + std::exp(-seat + agent))};
  }

  // The mean of `expected` over all kinds of opening.
  [[nodiscard]] std::array<double, 2> mean_expected() const {
    std::array<double, 2> mean{};
    for (int kind = 0; kind < 9; ++kind) {
      for (const int game : {0, 1}) mean[game] += expected(kind)[game] / 9;
    }
    return mean;
  }

  [[nodiscard]] double true_score() const {
    return (mean_expected()[0] + 1 - mean_expected()[1]) / 2;
  }
  [[nodiscard]] double true_rating() const {
    return (elo_of_score(mean_expected()[0]) - elo_of_score(mean_expected()[1])) / 2;
  }

  // Samples a game's result, 0, 1 or 2, for a player whose expected score is `score`.
  [[nodiscard]] int half_points(double score, Rng& rng) const {
    const double drawn = draws * 2 * std::min(score, 1 - score);
    const double u = rng.uniform();
    return static_cast<int>(u < score + drawn / 2) + static_cast<int>(u < score - drawn / 2);
  }

  [[nodiscard]] PairingResults play(int pairs, Rng& rng) const {
    PairingResults results;
    for (int pair = 0, kind = 0; pair < pairs; ++pair) {
      if (pair % pairs_per_opening == 0) kind = rng.below(9);
      const auto [one, other] = expected(kind);
      results.add(pair / pairs_per_opening, {half_points(one, rng), half_points(other, rng)},
                  {rng.next(), rng.next()});
    }
    return results;
  }
};

struct Coverage {
  double share = 0;  // The share of the intervals that hold the true value.
  double width = 0;  // Their mean width, divided by 2 x 1.96 root mean square errors. 1 is ideal.

  static Coverage of(const std::vector<Interval>& intervals, double truth) {
    const auto count = static_cast<double>(intervals.size());
    Coverage coverage;
    double squared_error = 0;
    for (const Interval& interval : intervals) {
      coverage.share +=
          static_cast<double>(interval.low <= truth && truth <= interval.high) / count;
      coverage.width += (interval.high - interval.low) / count;
      squared_error += std::pow(interval.value - truth, 2) / count;
    }
    coverage.width /= 2 * 1.96 * std::sqrt(squared_error);
    return coverage;
  }
};

// Returns the coverage of the agent's score, and then that of its rating.
inline std::array<Coverage, 2> simulate_coverage(const Scenario& scenario, int pairs, int runs) {
  Rng rng(pairs);
  std::array<std::vector<Interval>, 2> intervals;
  for (int run = 0; run < runs; ++run) {
    const PairingResults results = scenario.play(pairs, rng);
    intervals[0].push_back(wilson_interval(results.agent_score()));
    intervals[1].push_back(Ratings(2, {{0, 1, &results}}).elo_difference(0, {1}));
  }
  return {Coverage::of(intervals[0], scenario.true_score()),
          Coverage::of(intervals[1], scenario.true_rating())};
}

// What is estimated from four agents' games. kSlope is the Elo gained from each agent to the next.
enum class Quantity { kRating, kDifference, kSlope };

// The agents share their openings, and are `gap` logits apart. They play a round robin, or on a
// ladder only their neighbours.
inline Coverage simulate_ratings(Quantity quantity, bool ladder, double gap, double draws,
                                 int pairs_per_opening, int pairs, int runs) {
  Rng rng(pairs);
  const Scenario games{.draws = draws};
  std::vector<Interval> errors;
  for (int run = 0; run < runs; ++run) {
    std::vector<PairingResults> results(6);
    std::vector<RatedPairing> pairings;
    for (int a = 0; a < 4; ++a) {
      for (int b = a + 1; b < 4; ++b) {
        if (!ladder || b == a + 1) pairings.push_back({a, b, &results[pairings.size()]});
      }
    }
    std::array<double, 4> opening_fit{};
    for (int pair = 0; pair < pairs; ++pair) {
      // An opening suits some agents in all their pairings. It shifts their scores without
      // changing their means, so that the true ratings stay known.
      if (pair % pairs_per_opening == 0)
        std::ranges::generate(opening_fit, [&] { return 0.5 * (rng.below(3) - 1); });
      for (std::size_t i = 0; i < pairings.size(); ++i) {
        const auto play = [&](int first, int second) {
          const double score = 1 / (1 + std::exp(-0.2 - gap * (first - second)));
          return games.half_points(
              score + (opening_fit[first] - opening_fit[second]) * score * (1 - score), rng);
        };
        const auto [a, b, unused] = pairings[i];
        results[i].add(pair / pairs_per_opening, {play(a, b), play(b, a)},
                       {rng.next(), rng.next()});
      }
    }
    const Ratings ratings(4, pairings);
    const auto record = [&](const Interval& found, double gaps) {
      const double truth = kEloPerLogit * gap * gaps;
      errors.push_back({found.value - truth, found.low - truth, found.high - truth});
    };
    if (quantity == Quantity::kRating)
      record(ratings.elo_difference(run % 4, {0, 1, 2, 3}), run % 4 - 1.5);
    if (quantity == Quantity::kDifference)
      record(ratings.elo_difference(1 + run % 3, {0}), 1 + run % 3);
    if (quantity == Quantity::kSlope) record(ratings.slope({{0, 0}, {1, 1}, {2, 2}, {3, 3}}), 1);
  }
  return Coverage::of(errors, 0);
}

struct SprtRates {
  double error = 0;  // The share of the tests that did not accept the true hypothesis.
  double mean_games = 0;
};

// Simulates tests of an agent whose true lead is exactly elo1 if `h1_holds`, and otherwise elo0.
// It plays one game for each of the `offsets`, by which its lead there differs, in logits.
inline SprtRates simulate_sprt(const SprtSettings& settings, double draws, bool h1_holds, int runs,
                               const std::vector<double>& offsets = {0}) {
  const double elo = h1_holds ? settings.elo1 : settings.elo0;
  const auto elo_of = [&](const Scenario& scenario) {
    double mean_score = 0;
    for (const double offset : offsets)
      mean_score +=
          Scenario{scenario.lead + offset}.true_score() / static_cast<double>(offsets.size());
    if (!settings.normalized) return elo_of_score(mean_score);
    double variance = 0;  // Of a pair's score.
    for (const double score : scenario.expected(0))
      variance += (score * (1 - score) - draws * std::min(score, 1 - score) / 2) / 4;
    return std::numbers::sqrt2 * kEloPerLogit * (scenario.true_score() - 0.5) / std::sqrt(variance);
  };
  Scenario scenario{.draws = draws};
  // Bisection finds the lead in logits that gives this Elo.
  for (double step = 2; step > 1e-9; step /= 2)
    scenario.lead += elo_of(scenario) < elo ? step : -step;
  Rng rng(h1_holds ? 1 : 0);
  SprtRates rates;
  for (int run = 0; run < runs; ++run) {
    SequentialTest test(settings, offsets.size());
    while (!test.finished()) {
      const auto [one, other] =
          Scenario{scenario.lead + offsets[test.pairs() % offsets.size()]}.expected(0);
      test.add(scenario.half_points(one, rng) + 2 - scenario.half_points(other, rng), rng.next());
    }
    using Verdict = internal::SequentialTest::Verdict;
    rates.error +=
        static_cast<double>(test.verdict() != (h1_holds ? Verdict::kH1 : Verdict::kH0)) / runs;
    rates.mean_games += 2.0 * static_cast<double>(test.pairs()) / runs;
  }
  return rates;
}

}  // namespace pitlab::simulation
