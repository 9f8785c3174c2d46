#include <pitlab/agents/games/kalah/endgames.hpp>

#include <fmt/format.h>

#include <map>

#include "agents/solutions.hpp"
#include "support/system.hpp"

namespace pitlab::test {
namespace {

std::string kalah_text(int holes, int seeds, bool empty_capture) {
  return fmt::format("kalah:holes={},seeds={},empty_capture={}", holes, seeds, empty_capture);
}

// Player 1's margin for 1, 2, ... seeds, by holes. With empty_capture, 4 holes with 3 seeds, 5 with
// 3 to 5 and 6 with 1 to 4 are published (Irving, Donkers and Uiterwijk 2000), as is the default
// 6 with 4 (Rawlings 2015). Two prototype solvers, written separately, agree on the rest.
void expect_kalah_table(int max_seeds_per_row) {
  using Table = std::vector<std::vector<int>>;
  const Table with_empty_capture{{0, -2, 6, -2, 2, 0}, {2, -2, -2, -12, 6, 8}, {0, 4, 2, 2, 6, -10},
                                 {2, 6, 8, 2, 2, 0},   {0, 0, 8, 12, 2},       {2, 10, 2, 10}};
  const Table by_default{{0, -2, 6, -2, 2, 0}, {2, -2, -2, -10, 6, 8}, {0, 4, 2, 2, 6, -8},
                         {2, 6, 6, 2, 4, 0},   {0, 2, 6, 10},          {2, 6, 2, 8}};
  const EmptyCache cache;
  for (const bool empty_capture : {false, true}) {
    for (int holes = 1; holes <= 6; ++holes) {
      const auto& row = (empty_capture ? with_empty_capture : by_default)[holes - 1];
      for (int seeds = 1; seeds <= std::ssize(row); ++seeds) {
        if (holes * seeds > max_seeds_per_row) break;
        const auto game = game_of(kalah_text(holes, seeds, empty_capture));
        EXPECT_EQ(stock().make_solver(*game, {})->value(game->start()), row[seeds - 1])
            << game->text();
      }
    }
  }
}

TEST(KalahSolver, ReproducesTheSmallGames) { expect_kalah_table(16); }

TEST(KalahSolver, DISABLED_ExhaustiveTable) { expect_kalah_table(36); }

TEST(KalahSolver, EqualsBruteForce) {
  const EmptyCache cache;
  Rng rng(1);
  for (int trial = 0; trial < 24; ++trial) {
    const int holes = 1 + trial % 6;
    const auto any =
        game_of(kalah_text(holes, 1 + rng.below(12 / std::max(holes, 2)), trial >= 12));
    const auto& game = internal::concrete<Kalah>(*any);
    BruteForce brute(game);
    const auto solver = stock().make_solver(*any, {.memory_mb = 1});
    for (int i = 0; i < 5; ++i)
      expect_exact_margins(*any, *solver, brute, game, small_position(game, 16 - holes, rng));
  }
}

// Calls `visit` with every way to put up to `seeds` more seeds into the holes from `hole` on.
template <class Visit>
void for_each_board(Kalah::State state, int holes, int hole, int seeds, Visit& visit) {
  if (hole == 2 * holes) return visit(state);
  for (; seeds >= 0; --seeds) {
    for_each_board(state, holes, hole + 1, seeds, visit);
    (hole < holes ? state.mine : state.theirs) += std::uint64_t{1} << 8 * (hole % holes);
  }
}

void expect_consistent_endgames(int holes, int seeds) {
  const EmptyCache cache;
  for (const bool empty_capture : {false, true}) {
    const auto game = rules_of<Kalah>(kalah_text(holes, 6, empty_capture));
    const internal::KalahEndgames table(game, seeds);
    const auto margin = [&](const Kalah::State& state) {
      if (state.over) return Kalah::margin(state);
      const std::int8_t gain = *table.entry(internal::KalahRows::from_state(state));
      return Kalah::margin(state) + sign_of(state.side) * gain;
    };
    std::int64_t checked = 0;
    auto check = [&](const Kalah::State& state) {
      if (state.mine == 0 || state.theirs == 0 || testing::Test::HasFailure()) return;
      int best = -Kalah::kMaxSeeds;
      for (const Move move : legal_moves_of(game, state))
        best = std::max(best, margin(state_after(game, state, move)));
      EXPECT_EQ(margin(state), best) << game.position_text(state);
      ++checked;
    };
    for_each_board({}, holes, 0, seeds, check);
    EXPECT_GT(checked, 0);
  }
}

TEST(KalahEndgames, EveryEntryIsTheBestOfItsSuccessors) {
  expect_consistent_endgames(1, 12);
  expect_consistent_endgames(2, 24);
  expect_consistent_endgames(4, 12);
  expect_consistent_endgames(6, 9);
}

TEST(KalahEndgames, DISABLED_ExhaustiveSuccessors) { expect_consistent_endgames(6, 18); }

TEST(Perfect, ErrsAtItsErrorRateAndPicksEveryBestMove) {
  const auto any = game_of("kalah:holes=4,seeds=2");
  const auto& game = internal::concrete<Kalah>(*any);
  BruteForce brute(game);
  for (const double rate : {0.0, 0.25, 1.0}) {
    const auto agent = agent_of(*any, "perfect:error_rate=" + std::to_string(rate));
    Rng rng(1);
    double opportunities = 0;
    double errors = 0;
    for (int i = 0; i < 60; ++i) {
      const auto state = small_position(game, 10, rng);
      std::map<Move, int> counts;
      for (int k = 0; k < 100; ++k) ++counts[decide(*agent, AnyState::of(state)).move];
      bool can_err = false;
      for (const Move move : legal_moves_of(game, state)) {
        const bool worse = brute.value(state_after(game, state, move)) != brute.value(state);
        can_err = can_err || worse;
        errors += worse ? counts[move] : 0;
        EXPECT_TRUE(worse || rate == 1 || counts[move] > 0) << game.position_text(state);
      }
      opportunities += can_err ? 100 : 0;
    }
    EXPECT_NEAR(errors / opportunities, rate, 0.16 * rate * (1 - rate));
  }
}

}  // namespace
}  // namespace pitlab::test
