#include <gmock/gmock.h>

#include <map>

#include "agents/solutions.hpp"

namespace pitlab::test {
namespace {

using testing::HasSubstr;

// A megabyte holds the tables up to five sticks.
constexpr SolverLimits kSmallTables{.memory_mb = 1, .nodes = 2'000'000};

void expect_exact_solution(const Choko& rules, const Choko::State& start,
                           const internal::Solution& solution) {
  BruteForce brute(rules);
  const int value = brute.value(start);
  EXPECT_EQ(solution.value, value);
  for (const auto& move : solution.moves) {
    EXPECT_EQ(move.value, brute.value(state_after(rules, start, move.move)))
        << Choko::move_text(move.move);
  }
  ASSERT_FALSE(solution.line.empty());
  Choko::State state = start;
  for (const Move move : solution.line) {
    ASSERT_EQ(std::ranges::count(legal_moves_of(rules, state), move), 1);
    rules.play(state, move);
    ASSERT_EQ(brute.value(state), value) << "after " << Choko::move_text(move);
  }
  EXPECT_TRUE(value == 0 || Choko::mover(state) == Mover::kNobody);
}

TEST(ChokoSolver, EqualsBruteForceInAndAboveTheTables) {
  Rng rng(1);
  std::map<std::string, int> decisive;
  for (int trial = 0; trial < 240; ++trial) {
    Spec spec = random_spec<Choko>(rng);
    spec.set("sticks", "12");
    spec.set("quiet_limit", std::to_string(1 + rng.below(3)));
    const auto game = stock().load_game(spec);
    const auto& rules = internal::concrete<Choko>(*game);
    const bool above_tables = trial % 2 == 0;
    const int mine = 1 + rng.below(2);
    auto state = scattered_sticks(rules, mine, above_tables ? 1 : 1 + rng.below(2), 2, rng);
    if (above_tables) ++(rng.below(2) == 0 ? state.my_hand : state.their_hand);
    SCOPED_TRACE(game->text() + " " + rules.position_text(state));
    const auto solution = stock().make_solver(*game, kSmallTables)->solve(AnyState::of(state));
    expect_exact_solution(rules, state, solution);
    if (solution.value != 0) ++decisive[solution.from_tables ? "tables" : "search"];
  }
  EXPECT_GE(decisive["tables"], 10);
  EXPECT_GE(decisive["search"], 10);
}

TEST(ChokoSolver, ASmallBudgetGivesTheTruthOrNothing) {
  const auto game = game_of("choko:quiet_limit=3,double_capture=true");
  const auto& rules = internal::concrete<Choko>(*game);
  BruteForce brute(rules);
  Rng rng(2);
  std::array<int, 2> answers{};
  for (int trial = 0; trial < 100; ++trial) {
    auto state = scattered_sticks(rules, 2, 1, 2, rng);
    state.their_hand = 1;
    const auto solver = stock().make_solver(*game, {.memory_mb = 1, .nodes = 4U << rng.below(10)});
    const auto solution = solver->solve(AnyState::of(state));
    ++answers[solution.value ? 1 : 0];
    EXPECT_TRUE(!solution.value || solution.value == brute.value(state));
    for (const auto& move : solution.moves) {
      EXPECT_TRUE(!move.value || move.value == brute.value(state_after(rules, state, move.move)));
    }
  }
  EXPECT_GT(std::min(answers[0], answers[1]), 10);
}

TEST(ChokoSolver, SaysWhatWouldSolveAStartThatNoBookHas) {
  const auto game = game_of("choko:blocked=loses");
  const auto solver = stock().make_solver(*game, {.memory_mb = 1, .nodes = 10000});
  const auto solution = solver->solve(game->start());
  EXPECT_FALSE(solution.value);
  EXPECT_FALSE(solver->value(game->start()));
  EXPECT_THAT(solution.note, HasSubstr("No proof"));
  EXPECT_THAT(solution.note, HasSubstr("`pitlab solve choko:blocked=loses --all`"));
  EXPECT_LT(solution.nodes, 10200U);
  EXPECT_TRUE(solution.line.empty());
  for (const auto& move : solution.moves) EXPECT_FALSE(move.value);
}

TEST(ChokoSolver, SaysWhenTheQuietLimitTurnsAWinIntoADraw) {
  const auto game = game_of("choko");
  const auto solver = stock().make_solver(*game, kSmallTables);
  const std::string position = "x...x/...../..o../...../x.... 0,0 1 quiet=";
  const auto solve = [&](int quiet) {
    return solver->solve(game->parse_position(position + std::to_string(quiet)));
  };
  const int last_chance = 100 - solve(0).distance.value();
  EXPECT_EQ(solve(last_chance).value, 1);
  EXPECT_EQ(solve(last_chance + 1).value, 0);
  EXPECT_THAT(solve(last_chance + 1).note, HasSubstr("quiet_limit=100 turns a win"));
}

}  // namespace
}  // namespace pitlab::test
