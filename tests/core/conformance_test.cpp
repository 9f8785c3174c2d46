// What every stock game must do, under any of its options: pass the check that users' games get,
// and more.
#include <pitlab/core/conformance/conformance.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <sstream>

#include "core/allocations.hpp"
#include "support/errors.hpp"
#include "support/games.hpp"

namespace pitlab::test {
namespace {

template <class G>
class Conformance : public testing::Test {
 protected:
  template <class Check>
  static void for_random_rules(int count, Check check) {
    Rng rng(1);
    for (int i = 0; i < count && !HasFailure(); ++i) {
      const Spec spec = random_spec<G>(rng);
      SCOPED_TRACE(spec.text());
      check(G(Options(G::describe(), spec.settings)), rng);
    }
  }
};

template <Game... G>
testing::Types<G...> test_types(internal::StockGameList<G...> games);
using StockGames = decltype(test_types(internal::kStockGames));
TYPED_TEST_SUITE(Conformance, StockGames);

template <class G>
class Conservation : public Conformance<G> {};
using GamesOfCounters = testing::Types<Jimafesosh, Choko, Kalah, Mancala>;
TYPED_TEST_SUITE(Conservation, GamesOfCounters);

// The sum of the numbers on the board and in the captures.
int counters_in_text(const std::string& position) {
  std::string numbers = position.substr(0, position.find(' ', position.find(' ') + 1));
  std::replace(numbers.begin(), numbers.end(), ',', ' ');
  std::replace(numbers.begin(), numbers.end(), '/', ' ');
  std::istringstream stream(numbers);
  return std::accumulate(std::istream_iterator<int>(stream), {}, 0);
}

template <Game G>
bool conserves(const G& game, const typename G::State& before, Move move) {
  return counters_in_text(game.position_text(state_after(game, before, move))) ==
         counters_in_text(game.position_text(game.start()));
}

// Only a capture takes a stick out of the game, and it takes one of the opponent's.
bool conserves(const Choko& game, const Choko::State& before, Move move) {
  auto expected = Choko::material(before);
  if (internal::choko::is_capture(move)) --expected[1 - seat_of(before.side)];
  return Choko::material(state_after(game, before, move)) == expected;
}

TYPED_TEST(Conformance, PassesTheCheck) {
  Rng rng(1);
  for (int i = 0; i < 12; ++i) {
    const auto game = adapted<TypeParam>(random_spec<TypeParam>(rng));
    EXPECT_EQ(error_of([&] {
                return internal::check_conformance(game, {.moves = 3000, .presentation = true}, i);
              }),
              "")
        << game.text();
    for (const Move move : game.all_moves()) EXPECT_EQ(game.code_of(game.move_text(move)), move);
  }
}

TYPED_TEST(Conformance, PositionsRoundTrip) {
  this->for_random_rules(60, [](const TypeParam& game, Rng& rng) {
    for (auto state = game.start(); game.mover(state) != Mover::kNobody;
         game.play(state, random_move(game, state, rng))) {
      const std::string text = game.position_text(state);
      const auto read = game.parse_position(text);
      ASSERT_EQ(game.position_text(read), text);
      ASSERT_EQ(game.hash(read), game.hash(state)) << text;
      ASSERT_TRUE(std::ranges::equal(legal_moves_of(game, read), legal_moves_of(game, state)))
          << text;
    }
  });
}

TYPED_TEST(Conformance, RandomMoveIsUniformOverTheLegalMoves) {
  constexpr int kDrawsAMove = 500;
  this->for_random_rules(150, [](const TypeParam& game, Rng& rng) {
    const auto state = random_position(game, rng);
    const MoveList legal = legal_moves_of(game, state);
    std::map<Move, int> counts;
    for (int i = 0; i < kDrawsAMove * legal.size(); ++i) ++counts[random_move(game, state, rng)];
    EXPECT_EQ(std::ssize(counts), legal.size());
    for (const Move move : legal) {
      EXPECT_NEAR(counts[move], kDrawsAMove, 5 * std::sqrt(kDrawsAMove))
          << game.position_text(state) << " then " << game.move_text(move);
    }
  });
}

TYPED_TEST(Conservation, CountersAreConserved) {
  this->for_random_rules(30, [](const TypeParam& game, Rng& rng) {
    for (const auto& state : random_game(game, rng)) {
      for (const Move move : legal_moves_of(game, state)) {
        ASSERT_TRUE(conserves(game, state, move))
            << game.position_text(state) << " then " << game.move_text(move);
      }
    }
  });
}

TYPED_TEST(Conformance, HashesAreEqualExactlyWhenPositionsAre) {
  this->for_random_rules(10, [](const TypeParam& game, Rng& rng) {
    std::map<std::uint64_t, std::string> texts;
    std::map<std::string, std::uint64_t> hashes;
    for (int i = 0; i < 20; ++i) {
      for (const auto& state : random_game(game, rng)) {
        const std::string text = game.position_text(state);
        const std::uint64_t hash = game.hash(state);
        ASSERT_EQ(texts.emplace(hash, text).first->second, text);
        ASSERT_EQ(hashes.emplace(text, hash).first->second, hash) << text;
      }
    }
  });
}

TYPED_TEST(Conformance, AFinishedGameHasAnOutcomeAndIsNoStart) {
  this->for_random_rules(300, [](const TypeParam& game, Rng& rng) {
    auto state = game.start();
    while (game.mover(state) != Mover::kNobody) game.play(state, random_move(game, state, rng));
    EXPECT_FALSE(game.outcome(state).end.empty());
    EXPECT_EQ(game.outcome(state).winner,
              winner_by(final_margin(search_rules(game), search_state(game, state))));
    EXPECT_NE(error_of([&] { return game.parse_position(game.position_text(state)); }), "");
  });
}

TYPED_TEST(Conformance, PlayoutIsRandomMoveStepByStep) {
  if (std::is_same_v<TypeParam, Hex>) GTEST_SKIP() << "Hex's playout fills the board at once";
  this->for_random_rules(1500, [](const TypeParam& game, Rng& rng) {
    const auto& rules = search_rules(game);
    auto state = search_state(game, random_position(game, rng));
    Rng same = rng;
    const int margin = playout(rules, state, same);
    while (rules.mover(state) != Mover::kNobody) rules.play(state, random_move(rules, state, rng));
    EXPECT_EQ(margin, final_margin(rules, state));
    EXPECT_EQ(same.next(), rng.next());
  });
}

TYPED_TEST(Conservation, TheFirstFeatureIsTheMaterialLead) {
  this->for_random_rules(20, [](const TypeParam& game, Rng& rng) {
    for (const auto& state : random_game(game, rng)) {
      const auto [first, second] = game.material(state);
      ASSERT_EQ(search_rules(game).material_lead(search_state(game, state)), first - second);
      ASSERT_EQ(search_rules(game).features(search_state(game, state))[0], first - second);
    }
  });
}

TYPED_TEST(Conformance, PlayingAllocatesNothing) {
  this->for_random_rules(20, [](const TypeParam& game, Rng& rng) {
    const std::size_t at_start = allocations();
    EXPECT_FALSE(game.draw(game.start()).empty());
    const std::size_t before = allocations();
    ASSERT_GT(before, at_start) << "the counter is not counting";
    std::int64_t kept = 0;
    for (auto state = game.start(); game.mover(state) != Mover::kNobody;
         game.play(state, random_move(game, state, rng))) {
      kept += legal_moves_of(game, state).size() + 100;
      if (!is_player(game.mover(state))) continue;
      kept += playout(search_rules(game), search_state(game, state), rng);
    }
    EXPECT_EQ(allocations(), before);
    EXPECT_GT(kept, 0);
  });
}

TEST(Lot, GoesToTheLoserWithTheGivenChance) {
  const auto game = rules_of<Jimafesosh>("jimafesosh:lot_chance=0.2");
  Rng rng(1);
  for (const auto& [captures, losers_lot] : {std::pair{"26,22", "lot2"}, {"22,26", "lot1"}}) {
    const auto state =
        game.parse_position(std::string("0,0,0,0,0,0/0,0,0,0,0,0 ") + captures + " lot");
    int won = 0;
    for (int i = 0; i < 10000; ++i) {
      won += Jimafesosh::move_text(random_move(game, state, rng)) == losers_lot ? 1 : 0;
    }
    EXPECT_NEAR(won, 2000, 200);
  }
}

}  // namespace
}  // namespace pitlab::test
