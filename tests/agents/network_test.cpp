#include <pitlab/agents/network/learner.hpp>
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/kernels/isa.hpp>

#include "agents/players.hpp"

#include <set>

namespace pitlab::test {
namespace {

using internal::Input;
using internal::Weights;

Weights random_weights(int hidden, double max_weight, Rng& rng) {
  Weights weights("test", {"test", 40}, hidden);
  for (float& value : weights.values)
    value = static_cast<float>(max_weight * (2 * rng.uniform() - 1));
  return weights;
}

std::vector<Input> random_inputs(Rng& rng) {
  std::vector<Input> active;
  for (Input input = 0; input < 40; ++input) {
    if (rng.below(3) == 0) active.push_back(input);
  }
  return active;
}

TEST(Learner, GradientsEqualFiniteDifferences) {
  constexpr float kStep = 1e-3F;
  Rng rng(1);
  for (const int lead : {0, 1, 9}) {
    const bool margins = lead != 1;
    const Weights weights = random_weights(7, 0.5, rng);
    const std::vector<Input> active = random_inputs(rng);
    internal::Learner learner(weights, margins);
    learner.add_gradient(active, lead, -0.5F);
    int nonzero_gradients = 0;
    for (std::size_t i = 0; i < weights.values.size(); ++i) {
      const auto loss = [&](float step) {
        Weights perturbed = weights;
        perturbed.values[i] += step;
        return internal::Learner(perturbed, margins).add_gradient(active, lead, -0.5F);
      };
      EXPECT_NEAR(learner.gradient()[i], (loss(kStep) - loss(-kStep)) / (2 * kStep), 0.005) << i;
      nonzero_gradients +=
          static_cast<int>(i < weights.bias_offset() && std::abs(learner.gradient()[i]) > 0.03);
    }
    EXPECT_GT(nonzero_gradients, 5);
  }
}

TEST(Network, IntegersFollowFloats) {
  Rng rng(2);
  for (const int hidden : {1, 33, 128, 300}) {
    const Weights weights = random_weights(hidden, 0.4, rng);
    const internal::Network network(write_safetensors(weights));
    EXPECT_EQ(network.weights().values, weights.values);
    internal::Learner exact(weights, true);
    for (int i = 0; i < 50; ++i) {
      const std::vector<Input> active = random_inputs(rng);
      EXPECT_NEAR(network.output(active.data(), static_cast<int>(active.size())) / 1000.0,
                  exact.output(active), 0.005 * std::sqrt(hidden));
    }
  }
}

TEST(Network, EveryInstructionSetGivesTheSameOutputEvenAtTheLimits) {
  const std::string original_isa{std::string_view(internal::current_isa())};
  std::set<std::vector<int>> outputs;
  for (const std::string& isa : internal::available_isas()) {
    internal::use_isa(isa);
    Rng rng(3);
    Weights largest = random_weights(Weights::kMaxHidden, 0, rng);
    std::ranges::fill(largest.values, Weights::kMaxWeight);
    std::vector<int> found;
    for (const Weights& weights :
         {random_weights(200, 0.4, rng), random_weights(64, 15, rng), largest}) {
      const internal::Network network(write_safetensors(weights));
      for (int i = 0; i < 20; ++i) {
        const std::vector<Input> active = random_inputs(rng);
        found.push_back(network.output(active.data(), static_cast<int>(active.size())));
      }
    }
    EXPECT_EQ(found.back(), 15'000 * (Weights::kMaxHidden + 1));
    outputs.insert(found);
  }
  internal::use_isa(original_isa);
  EXPECT_EQ(outputs.size(), 1U);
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

TEST(Network, InputsAreDistinctAndWithinTheLayout) {
  Rng rng(5);
  for (const char* text : {"choko:double_capture=true,forced_reply=after_first_move",
                           "kalah:holes=4", "kalah:seeds=6", "jimafesosh"}) {
    const auto game = game_of(text);
    const int size = game->input_layout().count;
    std::vector<Input> buffer(size);
    for (AnyState state = game->start(); game->mover(state) != Mover::kNobody;) {
      if (is_player(game->mover(state))) {
        const int count = game->network_inputs(state, buffer);
        const std::set<Input> active(buffer.begin(), buffer.begin() + count);
        ASSERT_EQ(std::ssize(active), count);
        ASSERT_LT(*active.rbegin(), size);
      }
      game->play(state, game->random_move(state, rng));
    }
  }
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

TEST(Network, AMemberOfTheFamilyTakesOneMadeUnderItsOtherName) {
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

}  // namespace
}  // namespace pitlab::test
