#include <pitlab/agents/match/match.hpp>

#include "agents/players.hpp"
#include "support/errors.hpp"

namespace pitlab::test {
namespace {

using internal::Match;

TEST(Match, RandomAgentsFinishAsTheyWouldStep) {
  for (const char* text : {"jimafesosh:max_rounds=4", "jimafesosh:endless_relay=illegal",
                           "choko:double_capture=true", "kalah"}) {
    const auto game = game_of(text);
    for (int seed = 0; seed < 50; ++seed) {
      const std::array agents{agent_of(*game, "random", seed), agent_of(*game, "random", 99),
                              agent_of(*game, "random", seed), agent_of(*game, "random", 99)};
      Match stepped(*game, game->start(), {{{agents[0].get()}, {agents[1].get()}}}, seed);
      Match finished(*game, game->start(), {{{agents[2].get()}, {agents[3].get()}}}, seed);
      while (stepped.mover() != Mover::kNobody) stepped.step();
      finished.finish();
      ASSERT_EQ(finished.moves(), stepped.moves()) << text;
      EXPECT_EQ(finished.result().winner, stepped.result().winner);
      EXPECT_EQ(finished.effort()[1].moves, stepped.effort()[1].moves);
    }
  }
}

TEST(Match, KeepsThoughtsAndTakesThemBack) {
  const auto game = game_of("choko");
  const auto agent = agent_of(*game, "alphabeta:depth=2");
  Match match(*game, game->start(), {{{agent.get()}, {agent.get(), Budget{.depth = 3}}}}, 1);
  match.play(game->parse_move(game->start(), "c3"));
  match.step();
  const std::string position = game->position_text(match.state());
  match.step();
  ASSERT_EQ(match.search_infos().size(), 2U);
  EXPECT_EQ(match.search_infos()[0].ply, 1);
  EXPECT_EQ(match.search_infos()[0].depth, 3);
  EXPECT_EQ(match.search_infos()[1].depth, 2);
  match.rewind(2);
  EXPECT_EQ(game->position_text(match.state()), position);
  EXPECT_EQ(match.search_infos().size(), 1U);
}

TEST(Trace, AcceptsJustTheLegalMoves) {
  for (const char* text :
       {"jimafesosh:max_rounds=5", "jimafesosh:endless_relay=illegal,max_rounds=5"}) {
    const auto game = game_of(text);
    Rng rng(3);
    internal::Trace trace;
    for (AnyState state = game->start(); game->mover(state) != Mover::kNobody;
         game->play(state, game->random_move(state, rng))) {
      const MoveList legal = game->legal_moves(state);
      for (const Move move : game->all_moves()) {
        const std::string error = error_of<std::runtime_error>([&] {
          game->trace(state, {&move, 1}, trace);
        });
        ASSERT_EQ(error.empty(), legal.contains(move));
        EXPECT_EQ(trace.plies[0].choices, error.empty() ? legal.size() : 0);
      }
    }
  }
}

}  // namespace
}  // namespace pitlab::test
