#include <pitlab/agents/network/functions.hpp>
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/kernels/isa.hpp>

#include "agents/networks.hpp"
#include "agents/players.hpp"

#include <numeric>
#include <set>

namespace pitlab::test {
namespace {

using internal::Network;

// All the outputs, in thousandths.
std::vector<int> outputs_of(const Network& network, const std::vector<Input>& active) {
  Network::Accumulator accumulator(network);
  // Some inputs come as patterns do, and one of those goes again.
  std::vector<internal::InputChange> changes{{0, internal::Patterns::kNoInput}};
  changes.push_back({active[0], 0});
  accumulator.set(changes, std::span(active).subspan(1));
  std::vector<int> found(network.weights().outputs());
  for (int i = 0; i < std::ssize(found); ++i) found[i] = accumulator.output(i);
  return found;
}

TEST(Network, IntegersFollowFloats) {
  Rng rng(2);
  for (const int hidden : {1, 33, 128, 300}) {
    const Weights weights = random_weights(hidden, 0.4, rng);
    const Network network(write_safetensors(weights));
    EXPECT_EQ(network.weights().values, weights.values);
    for (int i = 0; i < 20; ++i) {
      const std::vector<Input> active = random_inputs(rng);
      for (int output = 0; const int found : outputs_of(network, active)) {
        EXPECT_NEAR(found / 1000.0, plain_output(weights, active, output++),
                    0.005 * std::sqrt(hidden));
      }
    }
  }
}

TEST(Network, EveryInstructionSetGivesTheSameOutputEvenAtTheLimits) {
  const std::string original_isa{std::string_view(internal::current_isa())};
  std::set<std::vector<std::vector<int>>> outputs;
  for (const std::string& isa : internal::available_isas()) {
    internal::use_isa(isa);
    Rng rng(3);
    Weights largest = random_weights(Weights::kMaxHidden, 0, rng);
    std::ranges::fill(largest.values, Weights::kMaxWeight);
    std::vector<std::vector<int>> found;
    for (const Weights& weights :
         {random_weights(200, 0.4, rng), random_weights(64, 15, rng), largest}) {
      const Network network(write_safetensors(weights));
      for (int i = 0; i < 20; ++i) found.push_back(outputs_of(network, random_inputs(rng)));
    }
    EXPECT_EQ(found.back()[0], 15'000 * (Weights::kMaxHidden + 1));
    outputs.insert(found);
  }
  internal::use_isa(original_isa);
  EXPECT_EQ(outputs.size(), 1U);
}

TEST(Network, ALargeOneIsStoredInHalfTheRoom) {
  Rng rng(6);
  const Weights weights = randomised({"test", {"test", 3000}, /*hidden=*/100}, 1, rng);
  const std::string file = write_safetensors(weights);
  EXPECT_LT(file.size(), 2 * weights.values.size() + 1000);
  const Weights read = internal::read_safetensors(file);
  for (std::size_t i = 0; i < weights.values.size(); ++i)
    ASSERT_NEAR(read.values[i], weights.values[i], 1.0 / 4096) << i;
  EXPECT_EQ(write_safetensors(read), file);
}

TEST(Network, SoftmaxFollowsExp) {
  std::vector<float> shares{3, 2.5F, -1, -6, -200};
  std::vector<double> exact(shares.begin(), shares.end());
  for (double& logit : exact) logit = std::exp(logit - 3);
  internal::softmax(shares);
  const double total = std::accumulate(exact.begin(), exact.end(), 0.0);
  for (std::size_t i = 0; i < shares.size(); ++i) EXPECT_NEAR(shares[i], exact[i] / total, 1e-4);
}

TEST(Network, ADamagedFileIsReadOrRefused) {
  Rng rng(4);
  const std::string file = write_safetensors(random_weights(2, 1, rng));
  for (std::size_t size = 0; size < file.size(); size += 7)
    EXPECT_THROW(internal::read_safetensors(file.substr(0, size)), InputError);
  int refused = 0;
  for (std::size_t at = 0; at < 400; ++at) {
    std::string damaged = file;
    damaged[at] = "-09e\"[,\x7f"[rng.below(8)];
    try {
      internal::read_safetensors(damaged);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 250);
}

TEST(Network, UntrainedPlaysByMaterial) {
  for (const char* text : {"choko:quiet_limit=20", "kalah", "jimafesosh:max_rounds=2"}) {
    const auto game = game_of(text);
    const auto moves = [&](const std::string& agent) {
      return play_game(*game, game->start(), *agent_of(*game, agent), *agent_of(*game, "random"))
          .moves;
    };
    EXPECT_EQ(moves("alphabeta:depth=2,network=untrained"), moves("alphabeta:depth=2"));
    EXPECT_EQ(moves("mcts:iterations=20,network=untrained"),
              moves("mcts:iterations=20,cutoff=true,cutoff_plies=0"));
  }
}

TEST(Network, AMancalaVariantTakesOneMadeUnderItsOtherName) {
  const internal::Network network(write_safetensors(Weights::untrained(*game_of("oware"), 4, 1)));
  EXPECT_NO_THROW(network.check_compatible(*game_of("mancala:like=oware"), "it"));
  EXPECT_THROW(network.check_compatible(*game_of("kalah"), "it"), InputError);
}

TEST(Network, ShippedOnesAreSmallAndBeatMaterial) {
  for (const char* text : {"choko", "choko:double_capture=true", "kalah"}) {
    const auto game = game_of(text);
    const internal::NetworkPointer network = stock().network_for(*game, "strong-2");
    EXPECT_EQ(network->weights().game, text);
    EXPECT_LE(network->bytes().size(), 500'000U);
    EXPECT_GT(score_against(*game, "alphabeta:depth=2,network=strong-2", "alphabeta:depth=2", 20),
              0.7);
  }
}

TEST(Network, ThoseOfTheClassicsBeatTheTunedFeatures) {
  for (const char* text : {"connect_four", "othello", "breakthrough", "hex"}) {
    EXPECT_GT(score_against(*game_of(text), "alphabeta:depth=1,network=strong-3",
                            "alphabeta:depth=1,preset=strong-1", 10),
              0.6)
        << text;
  }
}

}  // namespace
}  // namespace pitlab::test
