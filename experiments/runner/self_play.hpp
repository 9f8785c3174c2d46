// Internal. How a training's games differ from others, so that they show it all of the game.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/experiments/config/openings.hpp>

namespace pitlab::internal {

struct SelfPlay {
  int start_plies;      // A game starts after a random number of random plies, from 0 to this.
  double random_moves;  // The share of the later moves that are random.

  // Only plies with a choice are counted. The opening leads to a position that has one.
  [[nodiscard]] Opening opening(const AnyGame& game, std::uint64_t seed) const;
};

// The agent searches every position, so that each gets a value, but a share `epsilon` of its moves
// are replaced by random ones. A replaced move reports no nodes, which tells the learner that it is
// not the search's.
class EpsilonGreedyAgent final : public Agent {
 public:
  EpsilonGreedyAgent(Agent& agent, const AnyGame& game, double epsilon)
      : agent_(agent), game_(game), epsilon_(epsilon) {}

  void new_game(std::uint64_t seed) override;
  Decision choose(const Turn& turn) override;

 private:
  Agent& agent_;
  const AnyGame& game_;
  double epsilon_;
  Rng rng_;
};

}  // namespace pitlab::internal
