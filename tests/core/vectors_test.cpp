// The kernels against games and counts from other programs.
#include <gtest/gtest.h>

#include <sstream>

#include "support/games.hpp"
#include "support/vectors.hpp"

namespace pitlab::test {
namespace {

// Some programs keep no quiet count.
enum class Fields { kAll, kFirstThree };

void expect_position(const AnyGame& game, const AnyState& state, const nlohmann::json& expected,
                     Fields fields = Fields::kAll) {
  std::string position = game.position_text(state);
  if (fields == Fields::kFirstThree)
    position.resize(position.find(' ', position.find(' ') + 1) + 2);
  EXPECT_EQ(position, expected.at("position").get<std::string>());
  EXPECT_EQ(legal_texts(game, state), sorted(expected.at("legal")));
}

void expect_result(const AnyGame& game, const AnyState& state, const nlohmann::json& expected) {
  if (expected.contains("margin")) {
    EXPECT_EQ(game.mover(state), Mover::kNobody);
    EXPECT_EQ(game.margin(state), expected.at("margin").get<int>());
    return;
  }
  ASSERT_EQ(game.mover(state) != Mover::kNobody, expected.at("winner").is_null());
  if (expected.at("winner").is_null()) return;
  EXPECT_EQ(game.outcome(state).winner, expected.at("winner").get<int>());
  if (!expected.contains("end")) return;
  EXPECT_EQ(game.outcome(state).end, expected.at("end").get<std::string>());
}

void replay_recorded_games(const std::string& file, Fields fields = Fields::kAll) {
  int line = 0;
  for (const auto& row : read_vectors(file)) {
    SCOPED_TRACE(++line);
    with_game(row.at("game").get<std::string>(), [&](const AnyGame& game) {
      std::vector<AnyState> states{game.start()};
      std::istringstream moves(row.at("moves").get<std::string>());
      for (std::string move; moves >> move;) {
        states.push_back(states.back());
        game.play_moves(states.back(), move);
      }
      for (const auto& check : row.at("checks")) {
        expect_position(game, states.at(check.at("ply")), check, fields);
      }
      expect_result(game, states.back(), row);
    });
  }
}

TEST(Vectors, LudiiGames) { replay_recorded_games("games_ludii"); }

TEST(Vectors, GamesWithOptions) { replay_recorded_games("games_options"); }

TEST(Vectors, OpenSpielOwareGames) { replay_recorded_games("games_oware", Fields::kFirstThree); }

TEST(Vectors, LudiiRelatives) { replay_recorded_games("games_relatives", Fields::kFirstThree); }

TEST(Vectors, OpenSpielClassics) { replay_recorded_games("games_classics"); }

// These counts were computed outside this code base.
TEST(Vectors, PerftOfTheClassics) {
  const auto connect_four = adapted<ConnectFour>({"connect_four", {}});
  EXPECT_EQ(connect_four.perft(connect_four.start(), 9), 39'394'572U);
  const auto othello = adapted<Othello>({"othello", {}});
  EXPECT_EQ(othello.perft(othello.start(), 9), 3'005'288U);
  const auto breakthrough = adapted<Breakthrough>({"breakthrough", {}});
  EXPECT_EQ(breakthrough.perft(breakthrough.start(), 6), 149'264'638U);
}

TEST(Vectors, Corners) {
  for (const auto& row : read_vectors("corners")) {
    SCOPED_TRACE(row.at("case").get<std::string>());
    with_game(row.at("game").get<std::string>(), [&](const AnyGame& game) {
      AnyState state = game.parse_position(row.at("start").get<std::string>());
      game.play_moves(state, row.at("moves").get<std::string>());
      expect_position(game, state, row);
      expect_result(game, state, row);
    });
  }
}

TEST(Vectors, Perft) {
  for (const auto& row : read_vectors("perft")) {
    with_game(row.at("game").get<std::string>(), [&](const AnyGame& game) {
      const AnyState state = game.parse_position(row.at("position").get<std::string>());
      int depth = 0;
      for (const std::uint64_t nodes : row.at("nodes")) {
        ++depth;
        EXPECT_EQ(game.perft(state, depth), nodes) << row.dump() << " at depth " << depth;
      }
    });
  }
}

}  // namespace
}  // namespace pitlab::test
