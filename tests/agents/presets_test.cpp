#include <pitlab/agents/network/network.hpp>

#include "agents/players.hpp"

namespace pitlab::test {
namespace {

std::string settings_of(const std::string& game, const std::string& agent) {
  return Spec{"", stock().agent_options(game, Spec::parse(agent)).changed()}.text();
}

TEST(Presets, OtherOptionsOverrideThem) {
  const Options options =
      stock().agent_options("choko", Spec::parse("alphabeta:lmr=false,preset=strong-1"));
  EXPECT_FALSE(options.boolean("lmr"));
  EXPECT_TRUE(options.boolean("quiescence"));
  EXPECT_FALSE(options.has("depth"));
}

// Users' results depend on these. Better settings need a new name, not a new expectation here.
TEST(Presets, ReleasedOnesNeverChange) {
  std::uint64_t digest = 0;
  for (const char* game : {"jimafesosh", "choko", "kalah"}) {
    for (const std::string agent : {"alphabeta", "mcts"})
      digest = combine(digest, settings_of(game, agent + ":preset=strong-1"));
  }
  EXPECT_EQ(digest, 4646186459947250291U);
}

TEST(Presets, NorDoesStrongOneB) {
  std::uint64_t digest = 0;
  for (const char* game : {"choko", "kalah"})
    digest = combine(digest, settings_of(game, "alphabeta:preset=strong-1b"));
  EXPECT_EQ(digest, 15145650540263386308U);
}

TEST(Presets, NorDoStrongTwoAndItsNetworks) {
  std::uint64_t digest = 0;
  for (const char* game : {"jimafesosh", "choko", "kalah"}) {
    for (const std::string agent : {"alphabeta", "mcts"})
      digest = combine(digest, settings_of(game, agent + ":preset=strong-2"));
  }
  for (const char* game : {"choko", "choko:double_capture=true", "kalah"})
    digest = combine(digest, stock().network_for(*game_of(game), "strong-2")->reference());
  EXPECT_EQ(digest, 11714948730947407699U);
}

TEST(Presets, NorDoStrongThreeAndItsNetworks) {
  std::uint64_t digest = 0;
  for (const char* text : {"choko", "choko:double_capture=true", "kalah", "connect_four", "othello",
                           "breakthrough", "hex"}) {
    const auto game = game_of(text);
    for (const std::string agent : {"alphabeta", "mcts"})
      digest = combine(digest, settings_of(game->name(), agent + ":preset=strong-3"));
    const internal::NetworkPointer network = stock().network_for(*game, "strong-3");
    EXPECT_EQ(network->weights().game, text);
    EXPECT_LE(network->bytes().size(), 2'000'000U);
    digest = combine(digest, network->reference());
  }
  EXPECT_EQ(digest, 4215178819834423225U);
}

}  // namespace
}  // namespace pitlab::test
