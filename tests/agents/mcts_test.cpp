#include "agents/brute_force.hpp"
#include "agents/players.hpp"

namespace pitlab::test {
namespace {

std::vector<std::string> mcts_settings() {
  return {"reuse=true",
          "solver=true",
          "grave=true,grave_visits=10",
          "mast=true",
          "cutoff=true,cutoff_plies=4",
          "minimax_weight=0.3",
          "batch_leaves=8",
          "batch_playouts=3",
          "memory_mb=1",
          "reward=margin"};
}

std::vector<std::string> mcts_rules() {
  return {"selection=ucb1_tuned",    "selection=puct",   "first_play_urgency=1.1",
          "root=sequential_halving", "playout=decisive", "playout=last_good_reply",
          "final_move=mean",         "final_move=secure"};
}

// Plain UCT, each setting alone, random combinations, and each rule with such a combination.
std::vector<std::string> mcts_variants(int iterations, int combinations) {
  const std::string plain = "mcts:iterations=" + std::to_string(iterations);
  std::vector<std::string> variants{plain};
  for (const auto& setting : mcts_settings()) variants.push_back((plain + ",").append(setting));
  Rng rng(1);
  for (int i = 0; i < combinations; ++i) variants.push_back(plain + some_of(mcts_settings(), rng));
  for (const auto& rule : mcts_rules())
    variants.push_back((plain + ",").append(rule).append(some_of(mcts_settings(), rng)));
  return variants;
}

// Positions where one move wins and the others, of which there are some, lose clearly.
template <Game G, class Accept>
void expect_only_wins_found(const char* game_text, int size, Accept accept) {
  const auto any = game_of(game_text);
  const G& game = internal::concrete<G>(*any);
  const auto& rules = search_rules(game);
  BruteForce brute(rules);
  Rng rng(1);
  for (int found = 0; found < 6;) {
    const auto position = small_position(game, size, rng);
    const auto state = search_state(game, position);
    const MoveList moves = legal_moves_of(rules, state);
    const auto margin_after = [&](Move move) {
      return sign_of(rules.mover(state)) * brute.value(state_after(rules, state, move));
    };
    const Move best = *std::ranges::max_element(moves, {}, margin_after);
    const auto losing = std::ranges::count_if(moves, [&](Move m) { return margin_after(m) < -1; });
    if (margin_after(best) < 2 || losing < 2 || losing != moves.size() - 1) continue;
    if (!accept(rules.mover(state_after(rules, state, best)) == rules.mover(state))) continue;
    ++found;
    for (const std::string& variant : mcts_variants(3000, 8)) {
      EXPECT_EQ(decide(*agent_of(*any, variant), AnyState::of(position)).move, best)
          << variant << " in " << game.position_text(position);
    }
  }
}

TEST(Mcts, FindsTheOnlyWinInJimafesosh) {
  expect_only_wins_found<Jimafesosh>("jimafesosh:max_rounds=1,quiet_limit=3", 5,
                                     [](bool /*again*/) { return true; });
}

TEST(Mcts, FindsTheOnlyWinWhenItIsAnExtraMove) {
  expect_only_wins_found<Kalah>("kalah:holes=3,seeds=2", 7, [](bool again) { return again; });
}

TEST(Mcts, DeclinesAnExtraMoveThatLoses) {
  expect_only_wins_found<Kalah>("kalah:holes=3,seeds=2", 7, [](bool again) { return !again; });
}

TEST(Mcts, JumpsAndThenRemovesTheStickThatThreatensIt) {
  // In the first, d3 would take x's only stick. In the second, any quiet move draws.
  constexpr const char* kGame = "choko:double_capture=true,quiet_limit=4";
  for (const std::string& variant : mcts_variants(1000, 8)) {
    EXPECT_EQ(chosen_move(kGame, "o...o/...../..xo./...../..... 0,0 1 removing", variant), "xd3")
        << variant;
    EXPECT_EQ(chosen_move(kGame, "....o/...../xo.../...../..... 0,0 1 quiet=3", variant), "a3-c3")
        << variant;
  }
}

TEST(Mcts, AProvenDrawDoesNotHideAWin) {
  // b7 is soon proven a draw. b2 looks worse, and wins by 10.
  const auto game = game_of("othello");
  const AnyState state = game->parse_position(
      "oxxxxxxx/o.ooooxx/oxoxxxxx/oxxoxoxx/oxoxoxxx/.xxoxxxx/..oxxx../.oooooo. 1");
  const Decision decision = decide(*agent_of(*game, "mcts:preset=strong-1,iterations=5000"), state);
  EXPECT_EQ(game->move_text(decision.move), "b2");
  EXPECT_EQ(decision.value, 1);
}

TEST(Mcts, TheSolverProvesExactValuesAndStops) {
  const auto game = game_of("kalah:holes=3,seeds=2");
  const auto& rules = internal::concrete<Kalah>(*game);
  BruteForce brute(rules);
  Rng rng(2);
  for (int trial = 0; trial < 100; ++trial) {
    // An exact margin needs the bad moves proven too, which UCT would put off.
    const std::string text =
        "mcts:solver=true,reward=margin,exploration=1000,iterations=1e6" +
        some_of({"reuse=true", "mast=true", "batch_leaves=4", "minimax_weight=0.5"}, rng);
    const auto agent = agent_of(*game, text, trial);
    for (auto state = small_position(rules, 6, rng); !state.over;) {
      SCOPED_TRACE(text + " in " + rules.position_text(state));
      const Decision decision = decide(*agent, AnyState::of(state));
      const int margin = brute.value(state);
      ASSERT_LT(decision.nodes, 1'000'000U);
      ASSERT_NEAR(decision.value.value(), 0.5 + sign_of(state.side) * margin / 24.0, 1e-5);
      rules.play(state, decision.move);
      ASSERT_EQ(brute.value(state), margin);
    }
  }
}

TEST(Mcts, AutoRewardIsMarginOnlyInAMatchOfSeveralRounds) {
  const auto value = [](const char* game_text) {
    const auto game = game_of(game_text);
    const AnyState state = game->parse_position("1,0,0,0,0,0/0,0,0,0,1,0 34,12 1");
    return decide(*agent_of(*game, "mcts"), state).value.value();
  };
  EXPECT_NEAR(value("jimafesosh"), 0.5 + 24.0 / 96, 1e-6);
  EXPECT_EQ(value("jimafesosh:max_rounds=1"), 1);
}

TEST(Mcts, RunsExactlyItsIterations) {
  const auto game = game_of("choko:quiet_limit=5");
  for (const int iterations : {1, 2, 37}) {
    for (const std::string& variant : mcts_variants(iterations, 10)) {
      EXPECT_EQ(decide(*agent_of(*game, variant), game->start()).nodes, iterations) << variant;
    }
  }
  EXPECT_EQ(decide(*agent_of(*game, "mcts"), game->start()).nodes, 1000U);
  EXPECT_LT(decide(*agent_of(*game, "mcts:iterations=1e6,time_ms=0.5"), game->start()).nodes,
            1'000'000U);
}

TEST(Mcts, KeepsSearchingWhenItsPoolIsFull) {
  // A megabyte holds fewer nodes than there are iterations.
  const auto game = game_of("kalah:holes=6,seeds=2");
  const AnyState start = game->start();
  const auto search = [&](const std::string& settings) {
    const auto agent = agent_of(*game, "mcts:iterations=30000" + settings);
    decide(*agent, start);
    return decide(*agent, start);
  };
  for (const std::string settings : {"", ",reuse=true,grave=true", ",minimax_weight=0.5"}) {
    const Decision capped = search(settings + ",memory_mb=1");
    EXPECT_EQ(capped.nodes, 30000U);
    EXPECT_NE(capped.value, search(settings).value) << settings;
  }
}

TEST(Mcts, EveryOptionChangesTheSearch) {
  const auto game = game_of("jimafesosh:max_rounds=1");
  const auto moves = [&](const std::string& settings) {
    const auto agent = agent_of(*game, "mcts:iterations=100," + settings);
    const PlayedGame played = play_game(*game, game->start(), *agent, *agent);
    return std::pair(played.moves, played.nodes);
  };
  for (const std::string& setting : mcts_settings()) {
    EXPECT_EQ(moves(setting) == moves(""), setting == "memory_mb=1") << setting;
  }
  // Under UCT, the rules for the final move mostly agree. search_rules_test.cpp tells them apart.
  for (const std::string& rule : mcts_rules())
    EXPECT_TRUE(rule.starts_with("final_move") || moves(rule) != moves("")) << rule;
}

TEST(Mcts, EveryVariantBeatsRandom) {
  const auto game = game_of("kalah");
  for (const std::string& variant : mcts_variants(200, 10)) {
    EXPECT_GE(score_against(*game, variant, "random", 10), 0.8) << variant;
  }
}

}  // namespace
}  // namespace pitlab::test
