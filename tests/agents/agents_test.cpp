// What every agent must do.
#include <pitlab/core/system/interrupt.hpp>

#include <gmock/gmock.h>

#include "agents/players.hpp"
#include "support/errors.hpp"

namespace pitlab::test {
namespace {

std::string random_agent_text(const AnyGame& game, Rng& rng) {
  const int kind = rng.below(8);
  if (kind == 0) return "random";
  if (kind == 1 && game.name() == "jimafesosh") return "perfect:error_rate=0.3,memory_mb=8";
  const std::string tables = some_of({"endgame_tables=3"}, rng);
  if (kind < 4) {
    return "alphabeta:nodes=300,table_mb=1" + tables +
           some_of({"pvs=true", "aspiration=1", "killers=true", "history=true", "quiescence=true",
                    "lmr=true", "weight_mobility=0.1"},
                   rng);
  }
  return "mcts:iterations=" + std::to_string(1 + rng.below(40)) + tables +
         some_of({"reuse=true", "solver=true", "grave=true,grave_visits=3", "mast=true",
                  "cutoff=true", "minimax_weight=0.4", "batch_leaves=5", "batch_playouts=2",
                  "memory_mb=1", "reward=margin", "exploration=0"},
                 rng);
}

template <Game G>
void expect_seed_alone_to_decide(int trials) {
  Rng rng(1);
  for (int trial = 0; trial < trials; ++trial) {
    Spec spec = random_spec<G>(rng);
    if constexpr (HasRounds<G>) spec.set("max_rounds", std::to_string(1 + trial % 2));
    const auto game = stock().load_game(spec);
    const std::string text = random_agent_text(*game, rng);
    SCOPED_TRACE(game->text() + " " + text);
    const auto agent = agent_of(*game, text);
    const auto play = [&](std::uint64_t seed) {
      agent->new_game(seed);
      return play_game(*game, game->start(), *agent, *agent);
    };
    const PlayedGame fresh = play(1);
    play(2);
    const PlayedGame again = play(1);
    EXPECT_EQ(again.moves, fresh.moves);
    // `perfect` keeps its proofs, which saves work and cannot change a move.
    if (!text.starts_with("perfect")) {
      EXPECT_EQ(again.nodes, fresh.nodes);
    }
  }
}

TEST(Agents, NewGameForgetsEverythingInJimafesosh) { expect_seed_alone_to_decide<Jimafesosh>(40); }

TEST(Agents, NewGameForgetsEverythingInChoko) { expect_seed_alone_to_decide<Choko>(25); }

TEST(Agents, NewGameForgetsEverythingInKalah) { expect_seed_alone_to_decide<Kalah>(60); }

TEST(Agents, SearchBeatsRandom) {
  for (const char* game : {"jimafesosh:max_rounds=1", "choko", "choko:double_capture=true"}) {
    EXPECT_GE(score_against(*game_of(game), "alphabeta:depth=3,table_mb=1", "random", 10), 0.8);
    EXPECT_GE(score_against(*game_of(game), "mcts:iterations=200", "random", 6), 0.8);
  }
}

TEST(Agents, AStopRequestEndsAnEndlessSearchWithALegalMove) {
  const auto game = game_of("choko");
  const internal::StopCondition stop([] { return true; });
  for (const char* text : {"alphabeta:depth=100", "mcts:iterations=1e9"}) {
    const Decision decision = decide(*agent_of(*game, text), game->start());
    EXPECT_LT(decision.nodes, 10000U);
    EXPECT_THAT(legal_texts(*game, game->start()),
                testing::Contains(game->move_text(decision.move)));
  }
}

TEST(Agents, WrongTextNamesTheCause) {
  const auto game = game_of("choko");
  const auto refusal = [&](const char* text) {
    return error_of([&] { return agent_of(*game, text); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal("alpha_beta"), HasSubstr("did you mean 'alphabeta'"));
  EXPECT_THAT(refusal("alphabeta:depth=0"), HasSubstr("depth must be a whole number from 1"));
  EXPECT_THAT(refusal("mcts:depth=4"), HasSubstr("unknown mcts option 'depth'"));
  EXPECT_THAT(refusal("mcts:endgame_tables=9"), HasSubstr("endgame_tables must be"));
  EXPECT_THAT(refusal("random:seed=1"), HasSubstr("there are none"));
  EXPECT_THAT(refusal("perfect"), HasSubstr("`pitlab solve choko --all`"));
  EXPECT_THAT(error_of([] { return game_of("chokko"); }), HasSubstr("did you mean 'choko'"));
}

}  // namespace
}  // namespace pitlab::test
