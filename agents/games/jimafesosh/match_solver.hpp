// Internal. The exact value of a Jimafesosh match without a round limit.
//
// The match is a stochastic game. Its states, called "starts", say how many holes each player owns
// and who moves first in the round. A strategy gives, for each start, a set of margins within which
// the player can force the round to end. Letting the opponent choose freely within those sets
// bounds the match's value from the player's side. Strategy iteration improves both players' sets
// until the two bounds meet.
#pragma once

#include <pitlab/agents/knowledge.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

namespace pitlab::internal {

// kBestMargin begins with "at least the minimax margin". kNone, which begins with every margin
// allowed, is slower and exists to test the iteration.
enum class InitialStrategy { kBestMargin, kNone };

MatchSolution solve_match(const Jimafesosh& game, const SolverLimits& limits,
                          InitialStrategy initial = InitialStrategy::kBestMargin);

}  // namespace pitlab::internal
