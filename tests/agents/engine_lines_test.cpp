#include <pitlab/agents/ugi/engine_lines.hpp>

#include <gmock/gmock.h>

#include "agents/players.hpp"
#include "support/errors.hpp"

namespace pitlab::test {
namespace {

internal::EngineOption declared(const std::string& declaration) {
  return internal::EngineOption::parse("option name " + declaration).value();
}

TEST(EngineOption, SendsAValueInTheFormDeclared) {
  EXPECT_EQ(declared("Hash type spin default 1 min 1 max 999").command("2e2"),
            "setoption name Hash value 200");
  EXPECT_EQ(declared("Key type spin").command("9007199254740993"),
            "setoption name Key value 9007199254740993");
  EXPECT_EQ(declared("Book type string default a").command("2e2"), "setoption name Book value 2e2");
  EXPECT_EQ(declared("Ponder type check default false").command("TRUE"),
            "setoption name Ponder value true");
  EXPECT_EQ(declared("Style type combo default Calm var Calm var Very Bold").command("very bold"),
            "setoption name Style value Very Bold");
  EXPECT_EQ(declared("Clear Hash type button").command("true"), "setoption name Clear Hash");
  EXPECT_EQ(declared("Clear Hash type button").command("false"), "");
  EXPECT_EQ(internal::EngineOption::parse("  option \t name  max  Depth   type spin\r")->name(),
            "max Depth");
}

TEST(EngineOption, RefusesWhatItDoesNotTake) {
  for (const char* value : {"99", "-1", "2.5", "many"}) {
    EXPECT_THAT(error_of([&] { return declared("Skill type spin min 0 max 20").command(value); }),
                testing::HasSubstr("Skill must be a whole number from 0 to 20"));
  }
  EXPECT_THAT(error_of([] { return declared("Ponder type check").command("1"); }),
              testing::HasSubstr("true or false"));
  EXPECT_THAT(error_of([] { return declared("Style type combo var A var B").command("C"); }),
              testing::HasSubstr("one of A, B"));
}

TEST(EngineOption, SeedsFillItsRangeAndStayInIt) {
  std::set<std::string> sent;
  for (std::uint64_t seed = 0; seed < 100; ++seed)
    sent.insert(declared("s type spin min -1 max 1").seed_command(combine(1, seed)));
  EXPECT_THAT(sent, testing::ElementsAre("setoption name s value -1", "setoption name s value 0",
                                         "setoption name s value 1"));
  EXPECT_EQ(declared("s type spin min 0 max 2147483647").seed_command(5ULL << 33),
            "setoption name s value 5");
}

TEST(EngineLines, GiveTheScoreAsTheValue) {
  const auto game = game_of("kalah");
  Decision decision;
  EXPECT_FALSE(internal::read_search_line(*game, game->start(), "info depth 4 score cp -35 nodes 9",
                                          decision));
  EXPECT_TRUE(internal::read_search_line(*game, game->start(), "bestmove 2", decision));
  EXPECT_EQ(decision.value, -35);
}

std::optional<double> value_after(std::initializer_list<const char*> lines) {
  const auto game = game_of("kalah");
  Decision decision;
  for (const char* line : lines) internal::read_search_line(*game, game->start(), line, decision);
  return decision.value;
}

TEST(EngineLines, TheValueIsThatOfTheBestLine) {
  EXPECT_EQ(value_after({"info multipv 1 score cp 300", "info score cp -900 multipv 2"}), 300);
  EXPECT_EQ(value_after({"info score cp 7", "info string score cp 9", "info nodes 5"}), 7);
}

TEST(EngineLines, AMateOutweighsAnyEvaluation) {
  EXPECT_EQ(value_after({"info score cp -50", "info score mate 3"}), 999'997);
  EXPECT_EQ(value_after({"info score cp 50", "info score mate -2"}), -999'998);
  EXPECT_EQ(value_after({"info score mate 0"}), -1e6);
}

}  // namespace
}  // namespace pitlab::test
