#include <pitlab/agents/games/jimafesosh/match_solver.hpp>
#include <pitlab/agents/games/jimafesosh/outcome_prover.hpp>
#include <pitlab/core/errors.hpp>

#include <fmt/format.h>

#include <set>

#include "agents/solutions.hpp"
#include "support/vectors.hpp"

namespace pitlab::test {
namespace {

constexpr SolverLimits kRoundLimits{.memory_mb = 16};

std::shared_ptr<const AnyGame> rules_with_low_quiet_limit(Rng& rng) {
  Spec spec = random_spec<Jimafesosh>(rng);
  spec.set("quiet_limit", std::to_string(1 + rng.below(7)));
  return stock().load_game(spec);
}

TEST(JimafesoshSolver, EqualsBruteForce) {
  Rng rng(1);
  for (int trial = 0; trial < 40; ++trial) {
    const auto any = rules_with_low_quiet_limit(rng);
    const auto& game = internal::concrete<Jimafesosh>(*any);
    BruteForce brute(game.round_rules());
    const auto solver = stock().make_solver(*any, {.memory_mb = 1});
    for (int i = 0; i < 5; ++i)
      expect_exact_margins(*any, *solver, brute, game, small_position(game, 7, rng));
  }
}

TEST(JimafesoshSolver, EqualsBruteForceAtAnEndlessRelay) {
  for (const std::string rule : {"stalls", "illegal"}) {
    const auto any = game_of("jimafesosh:quiet_limit=3,endless_relay=" + rule);
    const auto& game = internal::concrete<Jimafesosh>(*any);
    BruteForce brute(game.round_rules());
    expect_exact_margins(*any, *stock().make_solver(*any, kRoundLimits), brute, game,
                         game.parse_position("2,0,1,0,1,0/1,0,1,0,2,1 20,19 1"));
  }
}

TEST(JimafesoshSolver, SolvedRounds) {
  const auto game = game_of("jimafesosh");
  const auto solver = stock().make_solver(*game, kRoundLimits);
  const auto margin = [&](int owned, int starter, const char* gambit) {
    return solver->value(game->parse_position(
        fmt::format("4,4,4,4,4,4/4,4,4,4,4,4 0,0 {} owned={}{}", starter, owned, gambit)));
  };
  for (const auto& row : read_vectors("solved_rounds")) {
    SCOPED_TRACE(row.dump());
    const int owned = row.at("owned");
    const int starter = row.at("starter");
    for (const auto& [key, gambit] : {std::pair{"margin", ""}, {"margin_with_gambit", " gambit"}}) {
      EXPECT_EQ(margin(owned, starter, gambit), row.at(key).get<int>());
      EXPECT_EQ(margin(12 - owned, 3 - starter, gambit), -row.at(key).get<int>());
    }
  }
}

TEST(JimafesoshSolver, SolvedPositions) {
  std::shared_ptr<const AnyGame> game;
  std::unique_ptr<internal::Solver> solver;
  for (const auto& row : read_vectors("solved_positions")) {
    if (const std::string text = row.at("game"); !game || game->text() != text) {
      game = game_of(text);
      solver = stock().make_solver(*game, kRoundLimits);
    }
    EXPECT_EQ(solver->value(game->parse_position(row.at("position").get<std::string>())),
              row.at("margin").get<int>())
        << row.dump();
  }
}

TEST(OutcomeProver, EqualsBruteForceForAnyGoal) {
  Rng rng(2);
  std::array<int, 2> answers{};
  for (int trial = 0; trial < 300; ++trial) {
    const auto any = rules_with_low_quiet_limit(rng);
    const auto& game = internal::concrete<Jimafesosh>(*any);
    const auto& rules = game.round_rules();
    const auto player = static_cast<Mover>(rng.below(2));
    internal::MarginSet goal;
    for (std::size_t i = 0; i < goal.size(); ++i) goal[i] = rng.below(4) <= trial % 3;
    BruteForce brute(rules, [&](int margin) { return goal[48 + margin] ? sign_of(player) : 0; });
    internal::RoundSolver solver(game, {.memory_mb = 1, .nodes = internal::kUnlimitedNodes});
    internal::OutcomeProver prover(rules, solver, player, goal, 1 << 12);

    const auto start = small_position(game, 6, rng);
    SCOPED_TRACE(any->text() + " " + game.position_text(start) + " " + goal.to_string());
    auto state = start.round;
    const bool forced = brute.value(state) != 0;
    ++answers[forced ? 1 : 0];
    ASSERT_EQ(prover.can_force(state), forced);
    if (!forced) continue;
    while (state.mover != Mover::kNobody) {
      state = state.mover == player ? prover.play_towards_goal(state)
                                    : state_after(rules, state, random_move(rules, state, rng));
    }
    EXPECT_TRUE(goal[48 + state.margin]);
  }
  EXPECT_GT(std::min(answers[0], answers[1]), 50);
}

TEST(MatchSolver, TheSecondPlayerWinsTheTraditionalMatch) {
  const auto solution = internal::solve_match(rules_of<Jimafesosh>("jimafesosh"), {});
  EXPECT_EQ(solution.value, -1);
  EXPECT_EQ(solution.first_wins, 0);
  EXPECT_EQ(solution.second_wins, 1);
  EXPECT_EQ(solution.never_ends, 0);
  ASSERT_EQ(solution.starts.size(), 23U);
  EXPECT_EQ(solution.starts[0].best_margin, -10);
  // After the first round the rules treat the players alike.
  for (std::size_t i = 1; i < 23; ++i) {
    EXPECT_NEAR(solution.starts[i].first_wins, solution.starts[23 - i].second_wins, 1e-6);
  }
}

TEST(MatchSolver, ImprovesFromNoStrategyToTheSameValues) {
  for (const std::string starter : {"alternate", "loser", "winner"}) {
    const auto game =
        rules_of<Jimafesosh>("jimafesosh:quiet_limit=2,lot_chance=0.3,next_starter=" + starter);
    const auto expected = internal::solve_match(game, {.memory_mb = 8});
    const auto from_none =
        internal::solve_match(game, {.memory_mb = 8}, internal::InitialStrategy::kNone);
    EXPECT_FALSE(from_none.margin_play_is_optimal);
    for (std::size_t i = 0; i < expected.starts.size(); ++i) {
      EXPECT_NEAR(from_none.starts[i].first_wins - from_none.starts[i].second_wins,
                  expected.starts[i].first_wins - expected.starts[i].second_wins, 1e-6)
          << starter;
    }
  }
}

TEST(MatchSolver, RefusesAGameWithoutRounds) {
  EXPECT_FALSE(stock().knowledge("kalah").solve_match);
}

TEST(Perfect, ReachesTheSolvedMarginByVariedGames) {
  const auto game = game_of("jimafesosh:max_rounds=1");
  const auto perfect = agent_of(*game, "perfect:memory_mb=16");
  const auto random = agent_of(*game, "random");
  const auto margin = [](const PlayedGame& played) {
    return static_cast<int>(played.last.as<Jimafesosh::State>().round.margin);
  };
  std::set<std::vector<Move>> games;
  for (int seed = 0; seed < 10; ++seed) {
    perfect->new_game(seed);
    const PlayedGame played = play_game(*game, game->start(), *perfect, *perfect);
    games.insert(played.moves);
    EXPECT_EQ(margin(played), -10);
    EXPECT_LE(margin(play_game(*game, game->start(), *random, *perfect)), -10);
  }
  EXPECT_GT(games.size(), 1U);
}

}  // namespace
}  // namespace pitlab::test
