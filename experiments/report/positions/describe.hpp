// Internal. Describes a position or its solution, for the command line, the board and Python.
#pragma once

#include <pitlab/agents/solver.hpp>

namespace pitlab::internal {

// Throws InputError unless a player is to move.
void require_player_to_move(const AnyGame& game, const AnyState& state);
// Returns a text diagram of the board, followed by the legal moves or by how the game ended.
std::string describe_position(const AnyGame& game, const AnyState& state);
std::string solution_json(const AnyGame& game, const AnyState& state, const Solution& solution);

// The words that an exact value needs after it in a game with a quiet limit, or else "".
std::string quiet_limit_clause(const AnyGame& game);

}  // namespace pitlab::internal
