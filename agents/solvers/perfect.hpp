// Internal. The agent `perfect`, for any game with a solver.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/signature.hpp>
#include <pitlab/agents/solver.hpp>

namespace pitlab::internal {

// The source of the agent's exact values. All values are from player 1's point of view, and a
// `value` parameter is the value of `state`.
class ValueOracle {
 public:
  virtual ~ValueOracle() = default;

  virtual int value(const AnyState& state) = 0;
  // Returns whether `move` is optimal, that is, leads to a position of the same value.
  virtual bool keeps_value(const AnyState& state, Move move, int value) = 0;
  // Picks an optimal move from the shuffled `moves`: by default, the first.
  virtual Move best_move(const AnyState& state, const MoveList& moves, int value);
  [[nodiscard]] virtual std::uint64_t nodes() const = 0;
};

Description describe_perfect_agent();
SignatureAgents perfect_signature();
std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          std::unique_ptr<ValueOracle> oracle);
std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          const SolverFactory& make_solver);

}  // namespace pitlab::internal
