// Internal. What the commands and Python say about one position.
#pragma once

#include <pitlab/agents/solver.hpp>

namespace pitlab::internal {

// Throws InputError unless a player is to move.
void require_player_to_move(const AnyGame& game, const AnyState& state);
// The board, and then who is to move or how the game ended.
std::string describe_position(const AnyGame& game, const AnyState& state);
std::string solution_json(const AnyGame& game, const AnyState& state, const Solution& solution);

}  // namespace pitlab::internal
