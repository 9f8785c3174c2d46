// Each kernel against its naive version, move by move.
#include <gmock/gmock.h>

#include <set>

#include "core/naive_choko.hpp"
#include "core/naive_grids.hpp"
#include "core/naive_jimafesosh.hpp"
#include "core/naive_kalah.hpp"
#include "core/naive_mancala.hpp"
#include "support/games.hpp"

namespace pitlab::test {
namespace {

using testing::IsSupersetOf;

// Random players never win a Jimafesosh match outright, so in some games both favour one seat.
template <Game G>
Move pick_move(const G& game, const typename G::State& state, int favoured_sign, Rng& rng) {
  MoveList moves = legal_moves_of(game, state);
  shuffle(moves, rng);
  if (favoured_sign == 0) return moves[0];
  return *std::max_element(moves.begin(), moves.end(), [&](Move a, Move b) {
    const auto lead = [&](Move move) {
      return favoured_sign *
             search_rules(game).material_lead(search_state(game, state_after(game, state, move)));
    };
    return lead(a) < lead(b);
  });
}

// Adds the end, and the moves played, to `seen`.
template <Game G, class Naive>
void compare_one_game(const internal::GameAdapter<G>& game, Naive naive, Rng& rng,
                      std::set<std::string>& seen) {
  const int favoured_sign = rng.below(2) == 0 ? 0 : 1 - 2 * rng.below(2);
  AnyState state = game.start();
  for (;;) {
    ASSERT_EQ(game.position_text(state), naive.position());
    const auto legal = sorted(naive.legal());
    ASSERT_EQ(legal_texts(game, state), legal) << naive.position();
    if (legal.empty()) break;
    std::vector<std::uint64_t> bits((game.move_codes() + 63) / 64, ~std::uint64_t{0});
    game.legal_move_bits(state, bits);
    for (const Move move : game.legal_moves(state))
      bits[move / 64] ^= std::uint64_t{1} << move % 64;
    ASSERT_EQ(std::ranges::count(bits, 0), std::ssize(bits)) << naive.position();
    const std::string& move =
        game.move_text(pick_move(game.game(), state.as<typename G::State>(), favoured_sign, rng));
    game.play_moves(state, move);
    naive.play(move);
    seen.insert(move);
  }
  EXPECT_EQ(game.outcome(state).winner, naive.winner);
  EXPECT_EQ(game.outcome(state).end, naive.end);
  if constexpr (std::is_same_v<G, Othello>) {
    EXPECT_EQ(game.margin(state), naive.margin);
  }
  seen.insert(naive.end);
}

template <Game G, class Naive>
std::set<std::string> compare_games(int count) {
  std::set<std::string> seen;
  Rng rng(1);
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    const Spec spec = random_spec<G>(rng);
    SCOPED_TRACE(spec.text());
    const naive::Choices choices(spec.settings.begin(), spec.settings.end());
    compare_one_game(adapted<G>(spec), Naive(choices), rng, seen);
  }
  return seen;
}

TEST(NaiveRules, AgreeOnJimafesosh) {
  EXPECT_THAT((compare_games<Jimafesosh, naive::Jimafesosh>(3000)),
              IsSupersetOf({"gambit", "pass", "lot1", "lot2", "round_limit", "all_captured"}));
}

TEST(NaiveRules, AgreeOnChoko) {
  EXPECT_THAT((compare_games<Choko, naive::Choko>(800)),
              IsSupersetOf({"pass", "xc3", "blocked", "quiet_limit", "all_captured"}));
}

TEST(NaiveRules, AgreeOnKalah) {
  EXPECT_THAT((compare_games<Kalah, naive::Kalah>(2000)), IsSupersetOf({"12", "row_empty"}));
}

TEST(NaiveRules, AgreeOnMancala) {
  EXPECT_THAT((compare_games<Mancala, naive::Mancala>(3000)),
              IsSupersetOf({"18", "pass", "majority", "row_empty", "no_move", "played_out",
                            "quiet_limit", "endless_relay"}));
}

TEST(NaiveRules, AgreeOnConnectFour) {
  EXPECT_THAT((compare_games<ConnectFour, naive::ConnectFour>(1500)),
              IsSupersetOf({"12", "four_in_a_line", "full_board"}));
}

TEST(NaiveRules, AgreeOnOthello) {
  EXPECT_THAT((compare_games<Othello, naive::Othello>(600)), IsSupersetOf({"a1", "h8", "pass"}));
}

TEST(NaiveRules, AgreeOnBreakthrough) {
  EXPECT_THAT((compare_games<Breakthrough, naive::Breakthrough>(1000)),
              IsSupersetOf({"g7xh8", "far_rank", "all_captured"}));
}

TEST(NaiveRules, AgreeOnHex) {
  EXPECT_THAT((compare_games<Hex, naive::Hex>(200)), IsSupersetOf({"a1", "m13", "connected"}));
}

}  // namespace
}  // namespace pitlab::test
