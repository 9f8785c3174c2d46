// Internal. The solver's values for an analysis to show beside its estimates.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal {

// Every report finds them afresh, so they are missing for a game that is slow to solve.
struct ExactValues {
  std::optional<int> margin;    // Of the game, or of its first round.
  std::optional<double> score;  // The first player's. For several rounds: without the round limit.
  std::map<Move, int> first_moves;                   // The margin after each first free move.
  std::map<std::pair<int, int>, int> round_margins;  // Of later rounds, by holes owned and starter.

  static ExactValues of(const Registry& registry, const AnyGame& game);
};

// The first position in which a player has a choice, and the plies to it.
std::pair<AnyState, std::size_t> first_choice(const AnyGame& game);

}  // namespace pitlab::internal
