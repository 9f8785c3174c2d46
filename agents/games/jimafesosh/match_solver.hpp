// Internal. The exact value of a Jimafesosh match without a round limit.
//
// The match is a stochastic game over who owns how many holes and who starts. A strategy gives, for
// each such start, a set of margins that the player can force. Letting the opponent choose freely
// within those sets bounds the value from the player's side. Both players begin with "at least my
// best margin", and improve their sets until the two bounds meet.
#pragma once

#include <pitlab/agents/knowledge.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

namespace pitlab::internal {

// Beginning with no strategy at all is slower, and checks the improvement against the usual answer.
enum class FirstStrategy { kBestMargin, kNone };

MatchSolution solve_match(const Jimafesosh& game, const SolverLimits& limits,
                          FirstStrategy first = FirstStrategy::kBestMargin);

}  // namespace pitlab::internal
