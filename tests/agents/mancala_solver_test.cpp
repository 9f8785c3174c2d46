#include <gmock/gmock.h>

#include "agents/solutions.hpp"
#include "support/errors.hpp"
#include "support/system.hpp"

namespace pitlab::test {
namespace {

std::optional<int> value_of_start(const std::string& rules) {
  const auto game = game_of(rules);
  return stock().make_solver(*game, {})->value(game->start());
}

TEST(MancalaSolver, EqualsBruteForceUnderRandomRules) {
  Rng rng(1);
  for (int trial = 0; trial < 150; ++trial) {
    Spec spec = random_spec<Mancala>(rng);
    const int holes = 2 + rng.below(3);
    spec.set("holes", std::to_string(holes));
    spec.set("counters", std::to_string(1 + rng.below(5 - holes)));
    spec.set("quiet_limit", std::to_string(1 + rng.below(8)));
    const auto any = game_of(spec.text());
    const auto& game = internal::concrete<Mancala>(*any);
    BruteForce brute(game);
    const auto solver = stock().make_solver(*any, {.memory_mb = 1});
    for (int i = 0; i < 2; ++i)
      expect_exact_margins(*any, *solver, brute, game, random_position(game, rng));
  }
}

TEST(MancalaSolver, SolvedValuesAreTheTunedSolvers) {
  EXPECT_EQ(value_of_start("mancala:like=jimafesosh"),
            value_of_start("jimafesosh:max_rounds=1,gambit=never"));
  for (const auto& [member, specialised] :
       {std::pair("holes=2,counters=6", "holes=2,seeds=6"),
        {"holes=3,counters=5", "holes=3,seeds=5"},
        {"holes=6,counters=1", "holes=6,seeds=1"},
        {"holes=4,counters=3,takes=both", "holes=4,seeds=3,empty_capture=true"}}) {
    EXPECT_EQ(value_of_start(std::string("mancala:like=kalah,") + member),
              value_of_start(std::string("kalah:") + specialised));
  }
}

TEST(MancalaSolver, SolvedOnlyWhereSmallEnoughAndSaysSo) {
  const auto game = game_of("oware");
  const auto solver = stock().make_solver(*game, {.nodes = 1000});
  const internal::Solution whole = solver->solve(game->start());
  EXPECT_EQ(whole.value, std::nullopt);
  EXPECT_THAT(whole.note, testing::HasSubstr("too large"));
  EXPECT_TRUE(solver->value(game->parse_position("0,0,0,0,1,1/1,0,0,0,0,0 23,22 1")));
  const auto perfect = stock().make_agent(*game, Spec::parse("perfect:solver_nodes=1000"));
  EXPECT_THAT(error_of([&] { return decide(*perfect, game->start()); }),
              testing::HasSubstr("too large"));
}

}  // namespace
}  // namespace pitlab::test
