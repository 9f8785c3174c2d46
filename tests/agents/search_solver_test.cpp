// The solver that every game has, against brute force and against published values.
#include <pitlab/agents/solvers/bounds_table.hpp>

#include <gmock/gmock.h>

#include "agents/solutions.hpp"
#include "support/errors.hpp"

namespace pitlab::test {
namespace {

// Solves positions from the last `plies` of random games. The solver is kept from one position to
// the next, and its table is small enough to overflow.
template <Game G>
void expect_brute_force_values(std::initializer_list<const char*> rule_sets, int plies) {
  Rng rng(1);
  for (const char* rules : rule_sets) {
    const auto any = game_of(rules);
    const G& game = internal::concrete<G>(*any);
    BruteForce brute(game);
    const auto solver = stock().make_solver(*any, {.memory_mb = 1});
    for (int i = 0; i < 25 && !testing::Test::HasFailure(); ++i) {
      std::vector<typename G::State> states;
      // Random play often ends early, with too many cells left for brute force.
      do {
        states = random_game(game, rng);
      } while (game.position_text(states.back()).size() > 30 && !HasMargin<G> &&
               std::ranges::count(game.position_text(states.back()), '.') > 4);
      const int ply = std::max(static_cast<int>(states.size()) - 1 - rng.below(plies), 0);
      expect_exact_margins(*any, *solver, brute, game, states[ply]);
    }
  }
}

TEST(SearchSolver, EqualsBruteForceInConnectFour) {
  expect_brute_force_values<ConnectFour>(
      {"connect_four:columns=4,rows=4", "connect_four:columns=5,rows=5",
       "connect_four:columns=4,rows=7", "connect_four:columns=8,rows=4", "connect_four"},
      11);
}

TEST(SearchSolver, EqualsBruteForceInOthello) {
  expect_brute_force_values<Othello>({"othello:size=4", "othello:size=6", "othello"}, 9);
}

TEST(SearchSolver, EqualsBruteForceInBreakthrough) {
  expect_brute_force_values<Breakthrough>(
      {"breakthrough:columns=2,rows=5", "breakthrough:columns=2,rows=7",
       "breakthrough:columns=3,rows=5"},
      6);
}

TEST(SearchSolver, EqualsBruteForceInHex) {
  expect_brute_force_values<Hex>({"hex:size=3", "hex:size=4", "hex:size=6"}, 7);
}

// These values are published, or come from a separately written solver.
TEST(SearchSolver, GivesTheKnownValues) {
  for (const auto& [rules, value] :
       std::map<std::string, int>{{"connect_four:columns=4,rows=4", 0},
                                  {"connect_four:columns=5,rows=4", 0},
                                  {"connect_four:columns=4,rows=5", 0},
                                  {"connect_four:columns=5,rows=5", 0},
                                  {"connect_four:columns=6,rows=4", -1},
                                  {"othello:size=4", -10},
                                  {"breakthrough:columns=2,rows=6", 1},
                                  {"breakthrough:columns=3,rows=6", 1},
                                  {"breakthrough:columns=2,rows=5", -1},
                                  {"breakthrough:columns=3,rows=5", -1},
                                  {"breakthrough:columns=4,rows=5", -1}}) {
    const auto game = game_of(rules);
    EXPECT_EQ(stock().make_solver(*game, {})->value(game->start()), value) << rules;
  }
  for (const auto& [rules, expected] : std::map<std::string, std::string>{
           {"hex:size=3", "c1 a2 b2 c2 a3"}, {"hex:size=4", "d1 c2 b3 a4"}}) {
    const auto game = game_of(rules);
    std::vector<Move> winning;
    for (const auto& move : stock().make_solver(*game, {})->solve(game->start()).moves) {
      if (move.value == 1) winning.push_back(move.move);
    }
    EXPECT_EQ(game->moves_text(winning), expected);
  }
}

TEST(SearchSolver, OutOfBudgetItClaimsNothingWrongAndSaysSo) {
  const auto game = game_of("connect_four:columns=5,rows=4");
  const internal::Solution exact = stock().make_solver(*game, {})->solve(game->start());
  std::set<std::size_t> counts_known;
  for (std::uint64_t nodes = 1; nodes < 4 * exact.nodes; nodes *= 2) {
    const internal::Solution found =
        stock().make_solver(*game, {.nodes = nodes})->solve(game->start());
    EXPECT_EQ(found.value.value_or(*exact.value), exact.value);
    std::size_t known = 0;
    for (std::size_t i = 0; i < found.moves.size(); ++i) {
      if (!found.moves[i].value) continue;
      EXPECT_EQ(found.moves[i].value, exact.moves[i].value);
      ++known;
    }
    EXPECT_EQ(found.note.empty(), found.value && known == exact.moves.size()) << found.note;
    // Once the budget is spent, each question still gets a look at the moves of its position.
    EXPECT_LE(found.nodes, nodes + 100);
    counts_known.insert(known);
  }
  EXPECT_THAT(counts_known, testing::IsSupersetOf({0U, 5U}));
}

TEST(SearchSolver, AfterForgettingItRepeatsItself) {
  const auto game = game_of("othello:size=6");
  Rng rng(1);
  const auto states = random_game(internal::concrete<Othello>(*game), rng);
  const auto solver = stock().make_solver(*game, {});
  const auto nodes_to_solve = [&] {
    const std::uint64_t before = solver->nodes();
    EXPECT_TRUE(solver->value(AnyState::of(states.at(20))));
    return solver->nodes() - before;
  };
  const std::uint64_t fresh = nodes_to_solve();
  EXPECT_LT(nodes_to_solve(), fresh);
  solver->forget();
  EXPECT_EQ(nodes_to_solve(), fresh);
}

TEST(SearchSolver, ABestLineNeitherResignsNorDawdles) {
  const auto game = game_of("connect_four:columns=6,rows=4");
  const auto wins_at_once = [&](const AnyState& state, Move move) {
    AnyState next = state;
    game->play(next, move);
    return game->mover(next) == Mover::kNobody;
  };
  const auto can_win_at_once = [&](const AnyState& state) {
    return std::ranges::any_of(game->legal_moves(state),
                               [&](Move move) { return wins_at_once(state, move); });
  };
  const std::vector<Move> line = stock().make_solver(*game, {})->solve(game->start()).line;
  AnyState state = game->start();
  for (const Move move : std::span(line).first(line.size() - 2)) {
    EXPECT_FALSE(can_win_at_once(state));
    game->play(state, move);
  }
  for (const Move move : game->legal_moves(state)) {
    AnyState next = state;
    game->play(next, move);
    EXPECT_TRUE(can_win_at_once(next));
  }
}

TEST(BoundsTable, KeepsItsEntriesAsItGrows) {
  using Table = internal::BoundsTable<4, std::int8_t>;
  constexpr int kKeys = 400'000;
  Table table(64 * internal::kMegabyte);
  for (int key = 0; key < kKeys; ++key) table.store(Table::Key::of(key), key % 100, true, 0, 1);
  int kept = 0;
  for (int key = 0; key < 2 * kKeys; ++key) {
    const auto* entry = table.find(Table::Key::of(key));
    if (entry == nullptr) continue;
    ASSERT_LT(key, kKeys);
    ASSERT_EQ(entry->lower, key % 100);
    ++kept;
  }
  EXPECT_GT(kept, 0.98 * kKeys);
}

}  // namespace
}  // namespace pitlab::test
