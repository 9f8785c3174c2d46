#include <pitlab/agents/games/jimafesosh/round_tables.hpp>
#include <pitlab/agents/solver.hpp>

#include "agents/brute_force.hpp"
#include "agents/players.hpp"

namespace pitlab::test {
namespace {

using internal::RoundTables;

TEST(RoundTables, EqualBruteForceUnderAnyRulesAndQuietCount) {
  Rng rng(1);
  int unknown = 0;
  for (int trial = 0; trial < 24; ++trial) {
    Spec spec = random_spec<Jimafesosh>(rng);
    spec.set("quiet_limit", std::to_string(1 + trial));
    const auto game = rules_of<Jimafesosh>(spec.text());
    const RoundTables tables(game.round_rules(), 5);
    BruteForce brute(game.round_rules());
    for (int i = 0; i < 12; ++i) {
      auto state = small_position(game, 5, rng);
      state.round.quiet = static_cast<std::uint16_t>(i % 2 * rng.below(1 + trial));
      SCOPED_TRACE(spec.text() + " " + game.position_text(state));
      if (const auto ending = tables.probe(state.round)) {
        EXPECT_EQ(state.round.margin + sign_of(state.round.mover) * ending->gain,
                  brute.value(state.round));
      } else {
        EXPECT_GT(state.round.quiet, 0);
        ++unknown;
      }
    }
  }
  EXPECT_GT(unknown, 0);
}

// Nine counters are the fewest with an endless relay.
TEST(RoundTables, EqualTheSolverUpToNineCounters) {
  for (const char* text : {"jimafesosh", "jimafesosh:endless_relay=illegal,last_counter=hole"}) {
    const auto any = game_of(text);
    const auto& game = internal::concrete<Jimafesosh>(*any);
    const RoundTables tables(game.round_rules(), 9);
    const auto solver = stock().make_solver(*any, {.memory_mb = 16});
    Rng rng(1);
    auto state = game.parse_position("2,0,1,0,1,0/1,0,1,0,2,1 20,19 1");
    for (int i = 0; i < 200; ++i) {
      EXPECT_EQ(
          state.round.margin + sign_of(state.round.mover) * tables.probe(state.round).value().gain,
          solver->value(AnyState::of(state)))
          << text << " " << Jimafesosh::position_text(state);
      state = small_position(game, 9, rng);
    }
    EXPECT_FALSE(tables.probe(game.start().round));
  }
}

// Checks that even the weakest searches play only optimal moves in positions that the tables cover.
template <Game G>
void expect_perfect_endings(const char* text, int pieces) {
  const auto any = game_of(text);
  const G& game = internal::concrete<G>(*any);
  const auto solver = stock().make_solver(*any, {.memory_mb = 16});
  const std::string tables = ",endgame_tables=" + std::to_string(pieces);
  const std::array agents{agent_of(*any, "alphabeta:depth=1" + tables),
                          agent_of(*any, "mcts:iterations=1" + tables)};
  Rng rng(1);
  for (int trial = 0; trial < 60; ++trial) {
    AnyState state = AnyState::of(small_position(game, pieces, rng));
    const int value = solver->value(state).value();
    SCOPED_TRACE(any->position_text(state));
    while (is_player(any->mover(state))) {
      const Move move = decide(*agents[(trial + seat_of(any->mover(state))) % 2], state).move;
      ASSERT_EQ(solver->value_after(state, move), value);
      any->play(state, move);
    }
  }
}

TEST(EndgameTables, AgentsPlayJimafesoshEndingsPerfectly) {
  expect_perfect_endings<Jimafesosh>("jimafesosh:max_rounds=1", 7);
}

TEST(EndgameTables, AgentsPlayKalahEndingsPerfectly) {
  expect_perfect_endings<Kalah>("kalah:holes=4,seeds=2", 10);
}

template <Game G>
void expect_exact_search_into_tables(const char* text, int pieces) {
  const auto any = game_of(text);
  const auto solver = stock().make_solver(*any, {.memory_mb = 16});
  const std::string tables = ",endgame_tables=" + std::to_string(pieces);
  const auto agent = agent_of(*any, "alphabeta:depth=100" + tables);
  Rng rng(1);
  for (int trial = 0; trial < 40; ++trial) {
    const auto state = AnyState::of(small_position(internal::concrete<G>(*any), pieces + 3, rng));
    EXPECT_EQ(decide(*agent, state).value,
              sign_of(any->mover(state)) * solver->value(state).value())
        << any->position_text(state);
  }
}

TEST(EndgameTables, SearchesThatReachThemAreExact) {
  expect_exact_search_into_tables<Jimafesosh>("jimafesosh:max_rounds=1,quiet_limit=6", 5);
  expect_exact_search_into_tables<Kalah>("kalah:holes=4,seeds=2", 8);
}

}  // namespace
}  // namespace pitlab::test
