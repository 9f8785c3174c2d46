// Internal. Generates and parses openings, the positions from which a run's games start. A free ply
// is one at which a player has more than one legal move. The functions throw InputError.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

struct Opening {
  std::string start{};  // The position before `moves`; empty for the game's initial position.
  std::vector<Move> moves;
  std::uint64_t key = 0;  // Equal for openings that reach the same position.
  AnyState state{};       // The position after `moves`.
};

std::uint64_t opening_key(const AnyGame& game, const AnyState& state);

// Parses the position `start`. Empty text stands for the game's initial position.
AnyState start_state(const AnyGame& game, std::string_view start);

// Plays random moves until `plies` free plies have passed. The result never ends the game.
Opening random_opening(const AnyGame& game, int plies, std::uint64_t seed);
// Returns one opening for each unfinished position after `plies` free plies, up to symmetry.
std::vector<Opening> all_first_moves(const AnyGame& game, int plies);
// `line` is a position or a list of moves.
Opening parse_opening(const AnyGame& game, std::string line);
std::string_view without_comment(std::string_view line);
// Parses a line of an opening file. Returns nothing for a blank line or a comment.
std::optional<Opening> read_opening_line(const AnyGame& game, std::string_view line);
// Throws if random openings of this length nearly always end the game.
void check_random_plies(const AnyGame& game, int plies);

}  // namespace pitlab::internal
