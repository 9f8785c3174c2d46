// Internal. An agent that practises: it searches every move, but plays its first few, and some
// later ones, at random. Such a move is given a depth of 0.
#pragma once

#include <pitlab/agents/agent.hpp>

namespace pitlab::internal {

class Explorer final : public Agent {
 public:
  Explorer(Agent& agent, const AnyGame& game, double chance)
      : agent_(agent), game_(game), chance_(chance) {}

  void new_game(std::uint64_t seed) override {
    constexpr int kMostFirstMoves = 5;
    agent_.new_game(seed);
    rng_ = Rng(combine(seed, "explorer"));
    first_moves_ = rng_.below(kMostFirstMoves + 1);
  }

  Decision choose(const Turn& turn) override {
    Decision decision = agent_.choose(turn);
    if (first_moves_-- <= 0 && rng_.uniform() >= chance_) return decision;
    const Move move = game_.random_move(turn.state, rng_);
    return move == decision.move ? decision : Decision{move, decision.value, {}, decision.nodes};
  }

 private:
  Agent& agent_;
  const AnyGame& game_;
  double chance_;
  Rng rng_;
  int first_moves_ = 0;
};

}  // namespace pitlab::internal
