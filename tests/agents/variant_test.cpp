// The rules `pie`, `komi` and `start`, against their definitions and against brute force.
#include <gmock/gmock.h>

#include "players.hpp"

namespace pitlab::test {
namespace {

AnyState after_moves(const AnyGame& game, std::string_view moves) {
  AnyState state = game.start();
  game.play_moves(state, moves);
  return state;
}

double final_value(const AnyGame& game, const AnyState& state) {
  return game.margin(state).value_or(std::array{0, 1, -1}.at(game.outcome(state).winner));
}

// Minimax over the game's own legal moves, among which `swap` is one like any other.
double variant_minimax(const AnyGame& game, const AnyState& state) {
  const Mover mover = game.mover(state);
  if (mover == Mover::kNobody) return final_value(game, state);
  double best = -HUGE_VAL;
  for (const Move move : game.legal_moves(state)) {
    AnyState next = state;
    game.play(next, move);
    best = std::max(best, sign_of(mover) * variant_minimax(game, next));
  }
  return sign_of(mover) * best;
}

TEST(Variant, ASwapExchangesThePlayersButNotTheKomi) {
  const auto plain = game_of("kalah:holes=3,seeds=2");
  const auto game = game_of("kalah:holes=3,seeds=2,pie=true,komi=1.5");
  // Hole 2 ends in the store, so player 1's first turn goes on.
  EXPECT_THAT(game->legal_texts(after_moves(*game, "2")), testing::ElementsAre("1", "3"));
  EXPECT_THAT(game->legal_texts(after_moves(*game, "2 1")), testing::Contains("swap"));
  EXPECT_THAT(game->legal_texts(after_moves(*game, "2 1 4")),
              testing::Not(testing::Contains("swap")));
  EXPECT_EQ(game->move_text(game->all_moves().back()), "swap");

  const AnyState swapped = after_moves(*game, "2 1 swap");
  EXPECT_EQ(game->position_text(swapped),
            plain->position_text(after_moves(*plain, "2 1")) + " swapped");
  EXPECT_EQ(game->mover(swapped), Mover::kFirst);
  EXPECT_EQ(game->margin(after_moves(*game, "2 1")), 1 - 1.5);
  EXPECT_EQ(game->margin(swapped), 1.5 - 1);
}

TEST(Variant, RandomGamesAgreeWithThePlainGame) {
  for (const char* text :
       {"kalah:holes=4,seeds=3,komi=2,pie=true", "jimafesosh:max_rounds=3,pie=true",
        "jimafesosh:max_rounds=1,komi=-10,pie=true",
        "choko:sticks=2,quiet_limit=6,komi=0.5,pie=true"}) {
    SCOPED_TRACE(text);
    const auto game = game_of(text);
    const AnyGame& plain = game->plain();
    int swaps = 0;
    for (int seed = 0; seed < 150; ++seed) {
      std::array rngs{Rng(seed), Rng(seed + 1000), Rng(seed + 2000)};
      AnyState last = game->start();
      std::vector<Move> moves;
      game->play_randomly(last, rngs, moves);
      internal::Trace trace;
      EXPECT_EQ(game->hash(game->trace(game->start(), moves, trace)), game->hash(last));
      AnyState state = game->start();
      for (std::size_t ply = 0; ply < moves.size(); game->play(state, moves[ply++])) {
        ASSERT_EQ(trace.plies[ply].mover, game->mover(state));
        ASSERT_EQ(trace.plies[ply].choices, game->legal_moves(state).size());
        if (ply < 6) {
          EXPECT_EQ(game->hash(game->parse_position(game->position_text(state))),
                    game->hash(state));
        }
      }
      const bool swapped = std::erase(moves, game->swap_move()) > 0;
      swaps += static_cast<int>(swapped);
      const AnyState plain_last = after_moves(plain, plain.moves_text(moves));
      const double lead = (swapped ? -1 : 1) * (final_value(plain, plain_last) - game->komi());
      EXPECT_EQ(game->outcome(last).winner, winner_by(lead));
      EXPECT_EQ(game->margin(last).value_or(lead), lead);
      if (!trace.rounds.empty()) {
        EXPECT_EQ(trace.rounds.back().margin(), lead);
      }
    }
    EXPECT_GT(swaps, 0);
  }
}

TEST(Variant, SolversAndSearchesEqualBruteForce) {
  for (const std::string plain : {"kalah:holes=3,seeds=1", "kalah:holes=2,seeds=3", "hex:size=2",
                                  "connect_four:columns=4,rows=4"}) {
    const bool has_margin = plain.starts_with("kalah");
    const std::string start = plain.starts_with("connect") ? ",start=..../ox../xoxo/oxox 1" : "";
    for (const char* rules : {",pie=true", ",komi=0.5", ",komi=-0.5,pie=true"}) {
      const std::string variant = plain + rules;
      SCOPED_TRACE(variant);
      const auto game = game_of(variant + start);
      const auto solver = stock().make_solver(*game, {.memory_mb = 2});
      Rng rng(1);
      for (AnyState state = game->start(); game->mover(state) != Mover::kNobody;
           game->play(state, game->random_move(state, rng))) {
        const double value = variant_minimax(*game, state);
        const internal::Solution solution = solver->solve(state);
        EXPECT_EQ(solution.value, value);
        EXPECT_EQ(solver->value(state), value);
        std::map<Move, double> by_move;
        for (const auto& [move, found, distance] : solution.moves) {
          AnyState next = state;
          game->play(next, move);
          EXPECT_EQ(found, by_move[move] = variant_minimax(*game, next));
          EXPECT_EQ(solver->keeps_value(state, move, value), found == value);
        }
        EXPECT_EQ(std::ssize(by_move), game->legal_moves(state).size());
        for (const char* agent : {"perfect:memory_mb=2", "alphabeta:depth=60,table_mb=1"}) {
          const Decision decision = decide(*agent_of(*game, agent), state);
          EXPECT_EQ(by_move.at(decision.move), value) << agent << game->position_text(state);
          if (has_margin && decision.value) {
            EXPECT_EQ(decision.value, sign_of(game->mover(state)) * value) << agent;
          }
        }
        const Move sampled =
            decide(*agent_of(*game, "mcts:iterations=20000,solver=true,memory_mb=8"), state).move;
        EXPECT_EQ(winner_by(by_move.at(sampled)), winner_by(value)) << game->position_text(state);
      }
    }
  }
}

TEST(Variant, ThePieRuleHasTheKnownValues) {
  for (const auto& [text, value] : {std::pair("kalah:holes=3,seeds=2,pie=true", 0),
                                    {"kalah:holes=3,seeds=4,pie=true", -2},
                                    {"choko:double_capture=true,pie=true", -1}}) {
    const auto game = game_of(text);
    EXPECT_EQ(stock().make_solver(*game, {.memory_mb = 16})->value(game->start()), value) << text;
  }
}

TEST(Variant, AStartIsPartOfTheRuleSet) {
  const auto game = game_of("kalah:pie=TRUE,holes=2, Start = 4,4/4,3  0,1 1");
  EXPECT_EQ(game->text(), "kalah:holes=2,pie=true,start=4,4/4,3 0,1 1");
  EXPECT_EQ(game_of(game->text())->position_text(game->start()), "4,4/4,3 0,1 1 pie");
  EXPECT_EQ(game_of("kalah:holes=2,komi=0,start=4,4/4,4 0,0 1")->text(), "kalah:holes=2");
}

TEST(Variant, AnOptionOfAGamesOwnMayBeCalledStart) {
  const Description own{
      "nim", "", {Option::integer("start", 1, 1, 9, ""), Option::integer("take", 1, 1, 9, "")}};
  const Options options(own, Spec::parse("nim:start=5,take=3").settings);
  EXPECT_EQ(options.integer("start"), 5);
  EXPECT_EQ(options.integer("take"), 3);
}

TEST(Variant, UnfitRulesAreRefused) {
  for (const auto& [text, cause] : {std::pair("kalah:komi=0.3", "multiple of 0.5"),
                                    {"hex:komi=1", "no margins"},
                                    {"jimafesosh:komi=2", "max_rounds=1"},
                                    {"kalah:start=4,4/4,4 0,0 1,holes=2", "takes the rest"}}) {
    EXPECT_THAT([text = text] { return game_of(text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace pitlab::test
