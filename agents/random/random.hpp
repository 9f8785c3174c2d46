// Internal. The agent `random`.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/signature.hpp>

namespace pitlab::internal {

class RandomAgent final : public Agent {
 public:
  static Description describe() { return {"random", "Plays a uniformly random legal move.", {}}; }
  static SignatureAgents signature() { return {"random", {"random"}}; }
  explicit RandomAgent(const AnyGame& game) : game_(game) {}

  void new_game(std::uint64_t seed) override { rng = Rng(seed); }
  Decision choose(const Turn& turn) override { return {game_.random_move(turn.state, rng)}; }

  Rng rng;  // Public, so that Match::finish can play a whole game with it.

 private:
  const AnyGame& game_;
};

}  // namespace pitlab::internal
