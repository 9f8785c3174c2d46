// Batch playouts: the same games on every instruction set, and the same odds as ordinary playouts.
#include <pitlab/core/kernels/isa.hpp>

#include <gtest/gtest.h>

#include <cmath>

#include "support/games.hpp"
#include "support/moments.hpp"

namespace pitlab::test {
namespace {

template <class G>
class Batch : public testing::Test {
 protected:
  ~Batch() override { internal::use_isa(isa_); }

 private:
  std::string isa_ = internal::current_isa();
};

using BatchedGames = testing::Types<Jimafesosh, Choko, Kalah, ConnectFour, Othello>;
TYPED_TEST_SUITE(Batch, BatchedGames);

template <Rules R>
std::vector<int> batch_of(const R& rules, const std::vector<typename R::State>& starts, int each,
                          std::uint64_t seed) {
  constexpr int kUnwritten = 999;
  std::vector<int> margins(starts.size() * each, kUnwritten);
  batch_playouts(rules, std::span(starts), seed, std::span(margins));
  EXPECT_EQ(std::count(margins.begin(), margins.end(), kUnwritten), 0);
  return margins;
}

TYPED_TEST(Batch, EveryInstructionSetPlaysTheScalarGames) {
  Rng rng(1);
  for (int trial = 0; trial < 150; ++trial) {
    const std::string text = random_spec<TypeParam>(rng).text();
    const auto game = rules_of<TypeParam>(text);
    std::vector<typename SearchRules<TypeParam>::State> starts(1 + rng.below(trial % 2 * 70 + 2));
    for (auto& start : starts) start = search_state(game, random_position(game, rng));
    const int each = 1 + rng.below(trial % 2 == 0 ? 300 : 6);
    internal::use_isa("scalar");
    const auto scalar = batch_of(search_rules(game), starts, each, trial);
    for (const std::string& isa : internal::available_isas()) {
      internal::use_isa(isa);
      ASSERT_EQ(batch_of(search_rules(game), starts, each, trial), scalar) << isa << ", " << text;
    }
  }
}

TYPED_TEST(Batch, EachStartHasTheMeanOfOrdinaryPlayouts) {
  constexpr int kEach = 1000;
  Rng rng(2);
  for (int trial = 0; trial < 25; ++trial) {
    const std::string text = random_spec<TypeParam>(rng).text();
    const auto game = rules_of<TypeParam>(text);
    const auto& rules = search_rules(game);
    std::vector<typename SearchRules<TypeParam>::State> starts(3);
    for (auto& start : starts) start = search_state(game, random_position(game, rng));
    const auto margins = batch_of(rules, starts, kEach, trial);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      std::vector<int> ordinary(kEach);
      for (int& margin : ordinary) margin = playout(rules, starts[i], rng);
      const Moments batched(std::span(&margins[i * kEach], kEach));
      const Moments expected(ordinary);
      EXPECT_NEAR(batched.mean, expected.mean,
                  4.5 * std::sqrt(batched.variance + expected.variance) + 1e-9)
          << text;
    }
  }
}

TYPED_TEST(Batch, TheSeedChoosesTheGames) {
  const auto game = rules_of<TypeParam>("");
  const auto play = [&](int seed) {
    return batch_of(search_rules(game), {search_state(game, game.start())}, 100, seed);
  };
  EXPECT_EQ(play(1), play(1));
  EXPECT_NE(play(1), play(2));
}

using KalahBatch = Batch<Kalah>;

// Every way to heap the seeds in one hole a side. Random play seldom sows so many circuits.
std::vector<Kalah::State> heaped_positions(const Kalah& game) {
  std::vector<Kalah::State> states;
  const std::uint64_t seeds = game.max_margin();
  for (std::uint64_t mine = 1; mine < seeds; ++mine) {
    for (int own = 0; own < game.holes(); ++own) {
      for (int other = 0; other < game.holes(); ++other) {
        states.push_back({mine << 8 * own, (seeds - mine) << 8 * other,
                          other % 2 == 0 ? Mover::kFirst : Mover::kSecond});
      }
    }
  }
  return states;
}

TEST_F(KalahBatch, TheKernelPlaysHeapedPositionsUnderEveryRuleSet) {
  for (int rule_set = 0; rule_set < 6 * 6 * 2; ++rule_set) {
    Spec spec{"kalah", {}};
    spec.set("holes", std::to_string(1 + rule_set % 6));
    spec.set("seeds", std::to_string(1 + rule_set / 6 % 6));
    spec.set("empty_capture", rule_set < 6 * 6 ? "false" : "true");
    const auto game = rules_of<Kalah>(spec.text());
    const auto starts = heaped_positions(game);
    std::vector<int> scalar(starts.size() * 4);
    internal::use_isa("scalar");
    ASSERT_TRUE(game.batch_playouts(starts, rule_set, scalar)) << spec.text();
    for (const std::string& isa : internal::available_isas()) {
      internal::use_isa(isa);
      ASSERT_EQ(batch_of(game, starts, 4, rule_set), scalar) << isa << ", " << spec.text();
    }
  }
}

TEST_F(KalahBatch, EachMarginIsAsCommonAsInOrdinaryPlayouts) {
  constexpr int kGames = 50000;
  const auto game = rules_of<Kalah>("");
  const auto batched = batch_of(game, {game.start()}, kGames, 4);
  Rng rng(4);
  std::vector<int> ordinary(kGames);
  for (int& margin : ordinary) margin = playout(game, game.start(), rng);
  for (int margin = -game.max_margin(); margin <= game.max_margin(); ++margin) {
    const auto found = static_cast<double>(std::ranges::count(batched, margin));
    const auto expected = static_cast<double>(std::ranges::count(ordinary, margin));
    EXPECT_NEAR(found, expected, 4.5 * std::sqrt(found + expected)) << margin;
  }
}

template <Game G>
void expect_random_play_odds(double wins, double draws) {
  constexpr int kGames = 50000;
  const auto game = rules_of<G>("");
  const auto start = search_state(game, game.start());
  Rng rng(3);
  std::vector<int> ordinary(kGames);
  for (int& margin : ordinary) margin = playout(search_rules(game), start, rng);
  for (const auto& margins : {ordinary, batch_of(search_rules(game), {start}, kGames, 3)}) {
    const auto won = std::ranges::count_if(margins, [](int margin) { return margin > 0; });
    // Four standard errors.
    EXPECT_NEAR(static_cast<double>(won) / kGames, wins, 0.009);
    EXPECT_NEAR(static_cast<double>(std::ranges::count(margins, 0)) / kGames, draws, 0.005);
  }
}

TEST(RandomPlay, HasTheKnownOddsInAFirstRound) {
  expect_random_play_odds<Jimafesosh>(0.614, 0.059);
}

TEST(RandomPlay, HasTheKnownOddsInChoko) { expect_random_play_odds<Choko>(0.455, 0.091); }

}  // namespace
}  // namespace pitlab::test
