// Internal. What pitlab knows about one game beyond its rules. The game's module fills in the
// members that it has, and leaves the others empty.
#pragma once

#include <pitlab/agents/signature.hpp>
#include <pitlab/agents/solver.hpp>
#include <pitlab/agents/solvers/match_solution.hpp>
#include <pitlab/agents/solvers/tablebase.hpp>

namespace pitlab::internal {

struct Knowledge {
  SolverFactory make_solver;
  // Says whether the solver answers for the game's start within about a second.
  std::function<bool(const AnyGame&)> solves_quickly;
  // Solves a whole match, where the solver values single rounds.
  std::function<MatchSolution(const AnyGame&, const SolverLimits&)> solve_match;
  std::shared_ptr<const Tablebase> tablebase;
  // Gives the name of the shipped network that `network=strong-2` stands for under a rule set.
  std::function<std::string(const AnyGame&)> strong_network;
  // Every stock game has this, and no other game does.
  std::optional<SignatureGames> signature;
};

}  // namespace pitlab::internal
