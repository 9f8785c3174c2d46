#include <pitlab/agents/choko/index.hpp>
#include <pitlab/agents/choko/tables.hpp>

#include "agents/brute_force.hpp"
#include "agents/players.hpp"
#include "support/system.hpp"
#include "support/vectors.hpp"

namespace pitlab::test {
namespace {

using internal::ChokoTables;

// Whether the verdict and its distance follow from those one move on, as the kernel plays them.
bool follows_from_successors(const Choko& rules, ChokoTables& tables, const Choko::State& state) {
  std::pair best(-2, 0);  // The sign, then haste for a winner and delay for a loser.
  for (const Move move : moves_in(rules, state)) {
    const Choko::State next = after(rules, state, move);
    int sign = 0;
    int distance = 1;
    if (next.end != Choko::End::kNone) {
      sign = sign_of(state.side) * final_margin(rules, next);
    } else {
      if (next.side == state.side && !follows_from_successors(rules, tables, next)) return false;
      const auto verdict = tables.probe(next);
      sign = next.side == state.side ? verdict.sign : -verdict.sign;
      if (!internal::choko::is_capture(move)) distance += verdict.distance;
    }
    best = std::max(best, std::pair(sign, -sign * distance));
  }
  const auto verdict = tables.probe(state);
  return best == std::pair(verdict.sign, -verdict.sign * verdict.distance);
}

void expect_consistent_table(const Choko& rules, ChokoTables& tables, int mine, int theirs) {
  const internal::ChokoIndex index(mine, theirs);
  const int quiet_counts = rules.quiet_limit() < 10 ? rules.quiet_limit() : 1;
  for (std::size_t at = 0; at < index.size(); ++at) {
    Choko::State state{.my_hand = 0, .their_hand = 0};
    std::tie(state.mine, state.theirs) =
        index.position(at / index.block_size(), at % index.block_size());
    if (rules.end_of(state) != Choko::End::kNone) continue;
    for (; state.quiet < quiet_counts; ++state.quiet) {
      ASSERT_TRUE(follows_from_successors(rules, tables, state)) << rules.position_text(state);
    }
  }
}

// One cache serves all the rule sets, so a file that is wrongly shared between them shows too.
void expect_consistent_tables(int sticks, const std::vector<const char*>& rule_sets) {
  const EmptyCache cache;
  for (const char* text : rule_sets) {
    SCOPED_TRACE(text);
    const auto rules = rules_of<Choko>(text);
    ChokoTables tables(rules, sticks);
    for (int mine = 1; mine < sticks; ++mine) {
      for (int theirs = 1; mine + theirs <= sticks; ++theirs) {
        expect_consistent_table(rules, tables, mine, theirs);
      }
    }
  }
}

// Blocking takes five sticks: one in a corner, and two enemies along each edge.
TEST(ChokoTables, EveryEntryFollowsFromItsSuccessors) {
  expect_consistent_tables(5, {"choko", "choko:double_capture=true,blocked=loses"});
}

TEST(ChokoTables, EveryEntryFollowsFromItsSuccessorsUnderSmallQuietLimits) {
  expect_consistent_tables(
      4,
      {"choko:quiet_limit=1", "choko:quiet_limit=3", "choko:quiet_limit=6,blocked=loses", "choko",
       "choko:quiet_limit=2,double_capture=true", "choko:quiet_limit=5,double_capture=true"});
}

TEST(ChokoTables, DISABLED_ExhaustiveSuccessors) {
  expect_consistent_tables(8, {"choko", "choko:double_capture=true"});
}

TEST(ChokoTables, DISABLED_ExhaustiveSuccessorsUnderOtherRules) {
  expect_consistent_tables(
      6, {"choko:blocked=loses", "choko:blocked=loses,double_capture=true",
          "choko:blocked=loses,quiet_limit=3", "choko:double_capture=true,quiet_limit=4"});
}

TEST(ChokoTables, CountsMatchTheVectors) {
  const EmptyCache cache;
  for (const auto& row : read_vectors("choko_endings")) {
    const auto rules = rules_of<Choko>("choko:quiet_limit=10000,double_capture=" +
                                       row.at("double_capture").dump());
    const auto counts = ChokoTables(rules, 6).count(row.at("mover"), row.at("opponent"));
    EXPECT_EQ((std::array{counts.wins, counts.draws, counts.losses}),
              (std::array<std::int64_t, 3>{row.at("wins"), row.at("draws"), row.at("losses")}))
        << row.dump();
  }
}

TEST(ChokoTables, AgentsWinTableWinsWithNoPlyToSpare) {
  Rng rng(1);
  for (const char* text : {"choko", "choko:double_capture=true"}) {
    const auto game = game_of(text);
    const auto& rules = internal::concrete<Choko>(*game);
    ChokoTables tables(rules, 4);
    const std::array agents{agent_of(*game, "alphabeta:depth=1,endgame_tables=4"),
                            agent_of(*game, "alphabeta:nodes=500,lmr=true,endgame_tables=4"),
                            agent_of(*game, "mcts:iterations=1,endgame_tables=4"),
                            agent_of(*game, "mcts:reuse=true,solver=true,endgame_tables=4")};
    for (int found = 0; found < 40;) {
      const int mine = 2 + rng.below(2);
      auto state = scattered_sticks(rules, mine, 1 + rng.below(4 - mine), 5, rng);
      const auto verdict = tables.probe(state);
      if (verdict.sign != 1 || verdict.distance < 5) continue;
      state.quiet = static_cast<std::uint16_t>(rules.quiet_limit() - verdict.distance);
      std::array seats{agents[found++ % 4].get(), agents[0].get()};
      if (state.side == Mover::kSecond) std::swap(seats[0], seats[1]);
      const auto played = play_game(*game, AnyState::of(state), *seats[0], *seats[1]);
      EXPECT_EQ(game->outcome(played.last).winner, seat_of(state.side) + 1)
          << text << " " << rules.position_text(state);
    }
  }
}

}  // namespace
}  // namespace pitlab::test
