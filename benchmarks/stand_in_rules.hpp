// Stand-in rule sets of known fairness, for checking an analysis's intervals by simulation.
#pragma once

#include <pitlab/experiments/report/measures/markov.hpp>

#include "stand_ins.hpp"

#include <utility>

namespace pitlab::simulation {

// Self-play from one position, as after one opening of a list.
inline Estimate self_play(double score, double draws, int pairs, Rng& rng) {
  const Scenario games{.draws = draws};
  PairingResults results(/*self_play=*/true);
  for (int pair = 0; pair < pairs; ++pair)
    results.add(0, {games.half_points(score, rng), games.half_points(score, rng)},
                {rng.next(), rng.next()});
  return results.first_player_score();
}

inline Coverage simulate_opening(double score, double draws, int pairs, int runs) {
  Rng rng(pairs);
  std::vector<Interval> intervals(runs);
  for (Interval& interval : intervals)
    interval = wilson_interval(self_play(score, draws, pairs, rng));
  return Coverage::of(intervals, score);
}

// Simulates an option that adds 0.04 to the first player's score under each of three rule sets.
inline Coverage simulate_option_effect(double draws, int pairs, int runs) {
  constexpr double kEffect = 0.04;
  Rng rng(pairs);
  std::vector<Interval> effects;
  for (int run = 0; run < runs; ++run) {
    std::vector<Interval> changes;
    for (const double score : {0.3, 0.55, 0.92}) {
      const Interval without = wilson_interval(self_play(score, draws, pairs, rng));
      changes.push_back(
          difference(wilson_interval(self_play(score + kEffect, draws, pairs, rng)), without));
    }
    effects.push_back(mean_of_intervals(changes));
  }
  return Coverage::of(effects, kEffect);
}

// The mean score over three games, in which the agent is weaker, level and far stronger.
inline Coverage simulate_mean_over_games(double draws, int pairs, int runs) {
  const std::array scenarios{Scenario{-0.5, draws, 0.5}, Scenario{0, 0.05, 0.5},
                             Scenario{2.5, draws, 0.5}};
  Rng rng(pairs);
  double truth = 0;
  for (const Scenario& scenario : scenarios) truth += scenario.true_score() / 3;
  std::vector<Interval> means;
  for (int run = 0; run < runs; ++run) {
    std::vector<Interval> scores;
    scores.reserve(scenarios.size());
    for (const Scenario& scenario : scenarios)
      scores.push_back(wilson_interval(scenario.play(pairs, rng).agent_score()));
    means.push_back(mean_of_intervals(scores));
  }
  return Coverage::of(means, truth);
}

// The fair value of a rule, and the trend over doublings, where the first player's score is
// logistic in five evenly spaced values, and falls by `steepness` logits from one to the next.
inline std::array<Coverage, 2> simulate_trends(double steepness, double draws, int pairs,
                                               int runs) {
  constexpr std::array kValues{0.0, 1.0, 2.0, 3.0, 4.0};
  constexpr double kFairValue = 1.7;
  const auto score_at = [&](double value) {
    return 1 / (1 + std::exp(steepness * (value - kFairValue)));
  };
  double slope = 0;
  for (const double value : kValues) slope += (value - 2) * score_at(value) / 10;
  Rng rng(pairs);
  std::vector<Interval> crossings;
  std::vector<Interval> slopes;
  for (int run = 0; run < runs; ++run) {
    std::vector<Interval> scores;
    scores.reserve(kValues.size());
    for (const double value : kValues)
      scores.push_back(wilson_interval(self_play(score_at(value), draws, pairs, rng)));
    slopes.push_back(slope_of_intervals(kValues, scores));
    const auto [value, low, high] = crossing_of_half(kValues, scores);
    // A bound that is missing is open. Finding no crossing at all counts as a miss.
    crossings.push_back(std::isnan(value) ? Interval{0, 0, 0}
                                          : Interval{value, std::isnan(low) ? 0 : low,
                                                     std::isnan(high) ? 4 : high});
  }
  return {Coverage::of(crossings, kFairValue), Coverage::of(slopes, slope)};
}

// How often the ranks of all six rule sets lie in their ranges at once.
inline Coverage simulate_ranks(double draws, int pairs, int runs) {
  constexpr std::array kScores{0.5, 0.51, 0.48, 0.55, 0.4, 0.9};
  Rng rng(pairs);
  Coverage coverage;
  for (int run = 0; run < runs; ++run) {
    std::array<Interval, kScores.size()> scores{};
    for (std::size_t i = 0; i < scores.size(); ++i)
      scores[i] =
          wilson_interval(self_play(kScores[i], draws, pairs, rng), 1 - 0.05 / kScores.size());
    bool all_covered = true;
    for (int true_rank = 1; const Interval& rank : ranks_by_distance(scores, 0.5)) {
      all_covered = all_covered && rank.low <= true_rank && true_rank <= rank.high;
      ++true_rank;
    }
    coverage.share += static_cast<double>(all_covered) / runs;
  }
  return coverage;
}

// Matches in which a hole changes hands each round, with the given chance for the first player,
// until one leads by three. They are cut off after eight rounds. Gives the coverage of the score
// without that limit, where the chain gives one, and of the mean lead in the last round.
inline std::array<Coverage, 2> simulate_matches(double chance, int matches, int runs) {
  constexpr int kRounds = 8;
  constexpr int kGoal = 3;
  const auto state = [](int lead) {
    return std::abs(lead) == kGoal ? MarkovChain::won_by(lead > 0 ? 1 : 2)
                                   : MarkovChain::State{6 + lead, 1};
  };
  std::map<int, double> shares{{0, 1}};
  for (int round = 0; round < kRounds; ++round) {
    for (const auto& [lead, share] : std::exchange(shares, {})) {
      const int step = std::abs(lead) < kGoal ? 1 : 0;
      shares[lead + step] += share * chance;
      shares[lead - step] += share * (1 - chance);
    }
  }
  double mean_lead = 0;
  for (const auto& [lead, share] : shares) mean_lead += lead * share;

  Rng rng(matches);
  std::array<std::vector<Interval>, 2> intervals;
  for (int run = 0; run < runs; ++run) {
    MarkovChain chain;
    std::array<Average, 2> going_and_ended;
    for (int match = 0; match < matches; ++match) {
      const GameIdAndBlock source{match, match % kBlocks};
      int lead = 0;
      for (int round = 0; round < kRounds && std::abs(lead) < kGoal; ++round) {
        const auto from = round == 0 ? MarkovChain::kFirstRound : state(lead);
        lead += rng.uniform() < chance ? 1 : -1;
        chain.add(source, from, state(lead), 1);
      }
      going_and_ended[std::abs(lead) / kGoal].add(source, lead);
    }
    if (const auto start = chain.forecasts(matches)[0]; !start.sparse)
      intervals[0].push_back(wilson_interval(start.score));
    going_and_ended[0].merge(going_and_ended[1]);
    intervals[1].push_back(going_and_ended[0].mean(matches));
  }
  // Without the limit, the first player's score is given by the formula of the gambler's ruin.
  return {Coverage::of(intervals[0], 1 / (1 + std::pow((1 - chance) / chance, kGoal))),
          Coverage::of(intervals[1], mean_lead)};
}

}  // namespace pitlab::simulation
