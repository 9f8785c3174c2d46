// Internal. The agent `perfect`, for any game with a solver.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/signature.hpp>
#include <pitlab/agents/solver.hpp>

namespace pitlab::internal {

// What the agent asks. Values are the first player's, and one that is passed in is the position's.
class ExactPlayer {
 public:
  virtual ~ExactPlayer() = default;

  virtual int value(const AnyState& state) = 0;
  virtual bool keeps(const AnyState& state, Move move, int value) = 0;
  // The moves are shuffled. By default it is the first that keeps the value.
  virtual Move best_move(const AnyState& state, const MoveList& moves, int value);
  [[nodiscard]] virtual std::uint64_t nodes() const = 0;
};

Description describe_perfect_agent();
SignatureAgents perfect_signature();
std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          std::unique_ptr<ExactPlayer> player);
std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          const SolverFactory& make_solver);

}  // namespace pitlab::internal
