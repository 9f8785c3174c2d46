// Internal. The agent `perfect`, for any game with a solver.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal {

// Plays by the exact values that a subclass gives. Those are from player 1's point of view, and a
// `value` parameter is the value of `state`.
class PerfectAgent : public Agent {
 public:
  PerfectAgent(const AnyGame& game, const Options& options)
      : game_(game), error_rate_(options.real("error_rate")) {}

  // No table is cleared, because exact values cannot change which move a seed picks.
  void new_game(std::uint64_t seed) final { rng_ = Rng(seed); }
  Decision choose(const Turn& turn) final;

 protected:
  virtual double value_of(const AnyState& state) = 0;
  // Returns whether `move` is optimal, that is, leads to a position of the same value.
  virtual bool keeps_value(const AnyState& state, Move move, double value) = 0;
  // Picks an optimal move from the shuffled `moves`: by default, the earliest.
  virtual Move best_move(const AnyState& state, const MoveList& moves, double value);
  [[nodiscard]] virtual std::uint64_t nodes() const = 0;

  const AnyGame& game_;

 private:
  double error_rate_;
  Rng rng_;
};

Description describe_perfect_agent();
// The same, for a solver that may give up.
Description describe_perfect_agent(std::uint64_t default_nodes);
SignatureAgents perfect_signature();
// Makes PerfectAgents that get their values from a solver.
Registry::AgentFactory perfect_agent_factory(const SolverFactory& make_solver,
                                             std::uint64_t default_nodes);

}  // namespace pitlab::internal
