// Internal. Makes an agent epsilon-greedy, for self-play. The agent searches every position, so
// that each gets a value, but its first few moves and a share `epsilon` of the others are replaced
// by random ones. A replaced move reports a depth of 0, which tells the learner that it is
// off-policy.
#pragma once

#include <pitlab/agents/agent.hpp>

namespace pitlab::internal {

class EpsilonGreedyAgent final : public Agent {
 public:
  EpsilonGreedyAgent(Agent& agent, const AnyGame& game, double epsilon)
      : agent_(agent), game_(game), epsilon_(epsilon) {}

  void new_game(std::uint64_t seed) override {
    constexpr int kMaxRandomOpeningMoves = 5;
    agent_.new_game(seed);
    rng_ = Rng(combine(seed, "explorer"));
    random_opening_moves_ = rng_.below(kMaxRandomOpeningMoves + 1);
  }

  Decision choose(const Turn& turn) override {
    Decision decision = agent_.choose(turn);
    const bool in_opening = random_opening_moves_-- > 0;
    if (!in_opening && rng_.uniform() >= epsilon_) return decision;
    const Move move = game_.random_move(turn.state, rng_);
    return move == decision.move ? decision : Decision{move, decision.value, {}, decision.nodes};
  }

 private:
  Agent& agent_;
  const AnyGame& game_;
  double epsilon_;
  Rng rng_;
  int random_opening_moves_ = 0;
};

}  // namespace pitlab::internal
