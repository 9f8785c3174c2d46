// Positions and move lists of Connect Four, Othello, Breakthrough and Hex, as people write them.
#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/games.hpp"

namespace pitlab::test {
namespace {

// The moves that a text stands for, or else the error.
std::string moves_read(const char* rules, const std::string& text) {
  std::string result;
  with_game(rules, [&](const AnyGame& game) {
    AnyState state = game.start();
    const std::string error =
        error_of([&] { return result = game.moves_text(game.play_moves(state, text)); });
    result += error;
  });
  return result;
}

TEST(GridNotation, MoveListsNeedNoSpaces) {
  EXPECT_EQ(moves_read("connect_four", "4453"), "4 4 5 3");
  EXPECT_EQ(moves_read("connect_four", "44 53 1"), "4 4 5 3 1");
  EXPECT_EQ(moves_read("othello", "F5D6C3"), "f5 d6 c3");
  EXPECT_EQ(moves_read("othello", "1. f5 d6 2. c3"), "f5 d6 c3");
  EXPECT_EQ(moves_read("hex", "a1a10a11b1"), "a1 a10 a11 b1");
  EXPECT_EQ(moves_read("breakthrough", "b2-c3c7-d6"), "b2-c3 c7-d6");
  EXPECT_EQ(moves_read("breakthrough", "b2b3 C7C6 b3-b4 c6c5 b4-c5"),
            "b2-b3 c7-c6 b3-b4 c6-c5 b4xc5");
  EXPECT_EQ(moves_read("connect_four", "4,4, 5"), "4 4 5");
  EXPECT_EQ(moves_read("othello", "f5-d6-c3"), "f5 d6 c3");
}

TEST(GridNotation, AWrongMoveInAListIsNamed) {
  using testing::HasSubstr;
  EXPECT_THAT(moves_read("connect_four", "4483"), HasSubstr("move 3: illegal move '83'"));
  EXPECT_THAT(moves_read("connect_four", "4444444"), HasSubstr("move 7: illegal move '4'"));
  EXPECT_THAT(moves_read("hex", "b2a12"), HasSubstr("move 2: illegal move 'a12'"));
  EXPECT_THAT(moves_read("connect_four", "X"), HasSubstr("move 1: illegal move 'x'"));
  EXPECT_THAT(moves_read("connect_four", "4 x3"), HasSubstr("move 2: illegal move 'x3'"));
  EXPECT_THAT(moves_read("othello", "-"), HasSubstr("move 1: illegal move '-'"));
  EXPECT_THAT(moves_read("kalah", "34"), HasSubstr("illegal move '34'"));
}

TEST(GridNotation, DigitsThatCanBeReadInTwoWaysAreRefused) {
  const char* wide = "connect_four:columns=12,rows=4";
  EXPECT_THAT(moves_read(wide, "4124"), testing::HasSubstr("put spaces"));
  EXPECT_EQ(moves_read(wide, "4 12 4"), "4 12 4");
  EXPECT_EQ(moves_read(wide, "4104"), "4 10 4");
}

TEST(GridNotation, OthelloRecordsMayLeaveOutPasses) {
  const auto game = adapted<Othello>({"othello", {}});
  Rng rng(1);
  int passes = 0;
  for (int i = 0; i < 50; ++i) {
    std::vector<Move> moves;
    std::string record;
    for (AnyState state = game.start(); game.mover(state) != Mover::kNobody;
         game.play(state, moves.back())) {
      moves.push_back(game.random_move(state, rng));
      if (moves.back() == Othello::kPass) {
        ++passes;
      } else {
        record += game.move_text(moves.back());
      }
    }
    EXPECT_EQ(moves_read("othello", record), game.moves_text(moves));
  }
  EXPECT_GT(passes, 5);
}

TEST(GridNotation, BadPositionsNameTheCause) {
  for (const auto& [rules, position, cause] : std::vector<std::array<const char*, 3>>{
           {"connect_four:columns=4,rows=4", "..../..../x.../.... 2", "empty cell below"},
           {"connect_four:columns=4,rows=4", "..../..../ooo./xxxx 2", "game is over"},
           {"connect_four:columns=4,rows=4", "..../..../ooo./xxxx 1", "game is over"},
           {"connect_four:columns=4,rows=4", "..../..../.... 1", "4 rows"},
           {"othello:size=4", "..../.ox./.xq./.... 1", "not '.xq.'"},
           {"othello:size=4", "..../.xx./.xx./.... 2", "game is over"},
           {"othello:size=4", "..../.ox./.xo./.... 1 quiet=1", "may come nothing"},
           {"breakthrough:columns=2,rows=5", "x./o./../../.. 2", "game is over"},
           {"breakthrough:columns=2,rows=5", "../../../x./.. 1", "game is over"},
           {"hex:size=2", "x./x. 2", "game is over"},
           {"hex:size=2", "../..", "lacks the player"}}) {
    with_game(rules, [position = position, cause = cause](const AnyGame& game) {
      EXPECT_THAT(error_of([&] { return game.parse_position(position); }),
                  testing::HasSubstr(cause));
    });
  }
  EXPECT_THAT(error_of([] { return rules_of<ConnectFour>("connect_four:columns=9,rows=7"); }),
              testing::HasSubstr("at most 6 rows"));
}

TEST(GridNotation, MovesAreListedByFileAndThenRank) {
  const auto game = adapted<Hex>({"hex", {}});
  const std::vector<std::string> texts = game.legal_texts(game.start());
  EXPECT_THAT(std::vector(texts.begin() + 8, texts.begin() + 12),
              testing::ElementsAre("a9", "a10", "a11", "b1"));
}

TEST(GridGames, AnObservationIsTheSeatsPiecesThenTheOpponents) {
  const auto game = adapted<Hex>({"hex", {{"size", "2"}}});
  std::vector<float> values(game.observation_size());
  game.observe(game.parse_position(".x/o. 1"), /*seat=*/1, values.data());
  EXPECT_THAT(values, testing::ElementsAre(0, 0, 1, 0, 0, 1, 0, 0, 1, 0));
}

}  // namespace
}  // namespace pitlab::test
