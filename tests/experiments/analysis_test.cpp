#include <pitlab/core/rng.hpp>
#include <pitlab/experiments/report/measures/markov.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace pitlab::internal {
namespace {

// A gambler's ruin from 2 of 5, winning each round with chance 0.6. Matches stop after a few
// rounds.
MarkovChain truncated_ruin(int matches, int max_rounds, Rng& rng) {
  MarkovChain chain;
  for (int match = 0; match < matches; ++match) {
    auto from = MarkovChain::kFirstRound;
    for (int owned = 2, round = 0; round < max_rounds && !from.is_won(); ++round) {
      owned += rng.uniform() < 0.6 ? 1 : -1;
      const auto to =
          owned % 5 == 0 ? MarkovChain::won_by(owned == 5 ? 1 : 2) : MarkovChain::State{owned, 1};
      chain.add({match, match % kBlocks}, std::exchange(from, to), to, 1);
    }
  }
  return chain;
}

TEST(Markov, CoversTheKnownAnswerFromMatchesCutShort) {
  const double wins = (1 - std::pow(2.0 / 3, 2)) / (1 - std::pow(2.0 / 3, 5));
  const double rounds = (5 * wins - 2) / 0.2;
  Rng rng(1);
  std::array<int, 2> covered{};
  for (int run = 0; run < 200; ++run) {
    const auto start = truncated_ruin(400, 4, rng).forecasts(400).front();
    ASSERT_FALSE(start.sparse);
    ASSERT_LT(start.first_wins.high - start.first_wins.low, 0.25);
    covered[0] += static_cast<int>(start.first_wins.low < wins && wins < start.first_wins.high);
    covered[1] += static_cast<int>(start.rounds.low < rounds && rounds < start.rounds.high);
  }
  EXPECT_GE(covered[0], 182);
  EXPECT_GE(covered[1], 182);
}

TEST(Markov, OneRareStateDoesNotHideTheLength) {
  Rng rng(1);
  MarkovChain chain = truncated_ruin(400, 50, rng);
  chain.add({400, 0}, MarkovChain::kFirstRound, {9, 1}, 1);
  const auto start = chain.forecasts(401).front();
  EXPECT_GT(start.unresolved, 0);
  EXPECT_LT(start.rounds.high - start.rounds.low, 2);
}

TEST(Markov, FlagsWhatTheDataCannotTell) {
  Rng rng(1);
  const auto start = truncated_ruin(100, 1, rng).forecasts(100).front();
  EXPECT_TRUE(start.sparse);
  EXPECT_EQ(start.unresolved, 1);
  EXPECT_TRUE(std::isnan(start.rounds.value));
}

TEST(Measures, RespectThatRoundsOfAMatchGoTogether) {
  Rng rng(1);
  std::array<int, 2> covered{};
  for (int run = 0; run < 500; ++run) {
    Average lots;
    for (int match = 0; match < 300; ++match) {
      const double chance = 0.4 * rng.below(2);
      for (int round = 0; round < 20; ++round)
        lots.add({match, match % kBlocks}, static_cast<double>(rng.uniform() < chance));
    }
    for (int i = 0; const Interval& interval : {lots.share(300), lots.mean(300)}) {
      covered[i++] += static_cast<int>(interval.low < 0.2 && 0.2 < interval.high);
      ASSERT_LT(interval.high - interval.low, 0.08);
    }
  }
  EXPECT_GE(covered[0], 465);
  EXPECT_GE(covered[1], 465);
}

}  // namespace
}  // namespace pitlab::internal
