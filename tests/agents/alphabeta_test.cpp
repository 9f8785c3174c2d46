#include <pitlab/agents/search/alphabeta/search.hpp>

#include <numeric>
#include <set>

#include "agents/brute_force.hpp"
#include "agents/players.hpp"

namespace pitlab::test {
namespace {

// No pruning and no table. Values are the first player's, in thousandths.
template <Rules R>
struct PlainMinimax {
  const R& rules;
  std::vector<int> weights;

  int value(const typename R::State& state, int depth, int ply) const {
    const Mover mover = rules.mover(state);
    if (mover == Mover::kNobody) {
      return final_margin(rules, state) * (HasMargin<R> ? 1000 : internal::kWinValue - ply);
    }
    if (depth == 0) {
      const auto features = rules.features(state);
      return std::inner_product(weights.begin(), weights.end(), features.begin(), 0);
    }
    int best = std::numeric_limits<int>::min();
    for (const Move move : legal_moves_of(rules, state)) {
      best = std::max(best,
                      sign_of(mover) * value(state_after(rules, state, move), depth - 1, ply + 1));
    }
    return sign_of(mover) * best;
  }
};

// One agent plays on from each start, so its table holds what its earlier searches left.
template <Game G>
void expect_minimax_values(int trials, int deepest) {
  using R = SearchRules<G>;
  Rng rng(1);
  for (int trial = 0; trial < trials; ++trial) {
    const auto any = stock().load_game(random_spec<G>(rng));
    const G& game = internal::concrete<G>(*any);
    int depth = 1 + trial % deepest;
    std::string text = "alphabeta:depth=" + std::to_string(depth);
    text += rng.below(4) == 0 ? ",table_mb=0" : ",table_mb=1";
    text += some_of({"pvs=true", "aspiration=0.3", "killers=true", "history=true", "sort_depth=1"},
                    rng);
    if (text.find("table_mb=1") != std::string::npos && rng.below(8) == 0) text += ",threads=3";
    PlainMinimax<R> minimax{search_rules(game), {}};
    const bool weighted = rng.below(2) == 0;
    for (const Feature& feature : R::kFeatures) {
      minimax.weights.push_back(minimax.weights.empty() ? 1000 : 0);
      if (weighted) minimax.weights.back() += rng.below(601) - 300;
      text += ",weight_" + std::string(feature.name) + "=" +
              std::to_string(minimax.weights.back() / 1000.0);
    }
    const auto agent = agent_of(*any, text, trial);
    auto state = random_position(game, rng);
    for (int ply = 0; ply < 6 && is_player(game.mover(state)); ++ply) {
      SCOPED_TRACE(any->text() + " " + text + " " + game.position_text(state));
      const Decision decision = decide(*agent, AnyState::of(state), Budget{.depth = depth});
      const auto searched = search_state(game, state);
      const int value = minimax.value(searched, depth, 0);
      ASSERT_EQ(std::llround(1000 * decision.value.value()), sign_of(game.mover(state)) * value);
      ASSERT_EQ(minimax.value(state_after(minimax.rules, searched, decision.move), depth - 1, 1),
                value);
      // Searching a position twice finds the table at its fullest.
      if (rng.below(4) > 0) game.play(state, decision.move);
      // What a deeper search stored must not leak into a shallower one.
      if (rng.below(3) == 0) depth = 1 + rng.below(deepest);
    }
  }
}

TEST(AlphaBeta, EqualsMinimaxInJimafesosh) { expect_minimax_values<Jimafesosh>(350, 7); }

TEST(AlphaBeta, EqualsMinimaxInKalah) { expect_minimax_values<Kalah>(350, 7); }

TEST(AlphaBeta, EqualsMinimaxInChoko) { expect_minimax_values<Choko>(200, 4); }

TEST(AlphaBeta, TheSeedPicksAmongEqualMovesOnly) {
  std::set<std::string> chosen;
  for (int seed = 0; seed < 40; ++seed) {
    chosen.insert(chosen_move("choko", "o...o/..o../.oxo./...../..... 0,0 1",
                              "alphabeta:depth=1,table_mb=0", seed));
  }
  EXPECT_EQ(chosen, (std::set<std::string>{"c3-a3", "c3-c5", "c3-e3"}));
}

TEST(AlphaBeta, StopsAtTheFirstBudgetThatItReaches) {
  const auto game = game_of("choko");
  const auto search = [&](const char* agent) {
    return decide(*agent_of(*game, agent), game->start());
  };
  EXPECT_EQ(search("alphabeta").depth, 4);
  EXPECT_EQ(search("alphabeta:depth=3,nodes=1e9,time_ms=1e6").depth, 3);
  EXPECT_EQ(search("alphabeta:depth=50,nodes=5000").nodes, 5000U);
  EXPECT_EQ(search("alphabeta:nodes=1").nodes, 1U);
  EXPECT_LT(search("alphabeta:nodes=1e8,time_ms=0.5").nodes, 100'000'000U);

  const auto agent = agent_of(*game, "alphabeta:depth=1");
  EXPECT_EQ(decide(*agent, game->start(), Budget{.nodes = 777}).nodes, 777U);
  EXPECT_EQ(decide(*agent, game->start()).depth, 1);
}

TEST(AlphaBeta, QuiescenceSeesTheRecapture) {
  // Taking on b3 loses the jumper to d3.
  const auto game = game_of("choko");
  const AnyState state = game->parse_position("x..../...../xo.o./...../..... 0,0 1");
  EXPECT_EQ(decide(*agent_of(*game, "alphabeta:depth=1"), state).value, 1);
  EXPECT_EQ(decide(*agent_of(*game, "alphabeta:depth=1,quiescence=true"), state).value, 0);
}

TEST(AlphaBeta, ExtensionsFollowExtraTurnsToTheEnd) {
  // Holes 6, 5 and 6 each end in the store, and then hole 4 adds a fourth seed.
  const auto game = game_of("kalah");
  const AnyState state = game->parse_position("0,0,0,4,2,1/4,4,4,4,4,1 10,10 1");
  EXPECT_EQ(decide(*agent_of(*game, "alphabeta:depth=1"), state).value, 1);
  EXPECT_EQ(decide(*agent_of(*game, "alphabeta:depth=1,extensions=true"), state).value, 4);
}

TEST(AlphaBeta, FutilityPrunesOnlyWhatItsMarginAllows) {
  const auto game = game_of("kalah");
  const auto search = [&](const std::string& more) {
    return decide(*agent_of(*game, "alphabeta:depth=8" + more), game->start());
  };
  const Decision exact = search("");
  EXPECT_EQ(search(",futility=48").value, exact.value);
  EXPECT_EQ(search(",futility=48").nodes, exact.nodes);
  EXPECT_LT(search(",futility=1").nodes, exact.nodes * 3 / 4);
}

template <Game G>
void expect_staged_moves_to_be_the_legal_ones() {
  Rng rng(4);
  for (int trial = 0; trial < 500; ++trial) {
    const auto any = stock().load_game(random_spec<G>(rng));
    const G& game = internal::concrete<G>(*any);
    const auto& rules = search_rules(game);
    for (auto state = search_state(game, random_position(game, rng)); is_player(rules.mover(state));
         rules.play(state, random_move(rules, state, rng))) {
      std::vector<Move> staged;
      ASSERT_FALSE(rules.any_legal_move(state, [&](Move move) {
        staged.push_back(move);
        return false;
      }));
      ASSERT_TRUE(std::ranges::is_permutation(staged, legal_moves_of(rules, state)));
      ASSERT_TRUE(rules.any_legal_move(state, [&](Move move) { return move == staged.back(); }));
    }
  }
}

TEST(AlphaBeta, StagedMovesAreTheLegalOnes) {
  expect_staged_moves_to_be_the_legal_ones<Choko>();
  expect_staged_moves_to_be_the_legal_ones<Jimafesosh>();
}

TEST(AlphaBeta, SelectiveSearchStillFindsForcedWins) {
  const auto game = game_of("choko:double_capture=true");
  const auto& rules = internal::concrete<Choko>(*game);
  const PlainMinimax<Choko> minimax{rules, {}};
  Rng rng(2);
  for (int found = 0; found < 15;) {
    const auto state = scattered_sticks(rules, 3, 2, 3, rng);
    // Two quiet plies, a jump and a removal: neither sooner nor later.
    if (sign_of(state.side) * minimax.value(state, 4, 0) != internal::kWinValue - 4) continue;
    ++found;
    for (const char* text : {"alphabeta:depth=2,quiescence=true", "alphabeta:depth=6,lmr=true",
                             "alphabeta:depth=5,lmr=true,quiescence=true,pvs=true,history=true"}) {
      const auto agent = agent_of(*game, text);
      const Decision decision = decide(*agent, AnyState::of(state));
      EXPECT_GE(1000 * decision.value.value(), internal::kMinWinValue)
          << text << " " << rules.position_text(state);
      const auto played = play_game(*game, AnyState::of(state), *agent, *agent);
      EXPECT_EQ(game->outcome(played.last).winner, seat_of(state.side) + 1);
    }
  }
}

}  // namespace
}  // namespace pitlab::test
