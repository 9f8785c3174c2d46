// Internal. Where games start.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

struct Opening {
  std::string start;  // A position; empty for the game's own start.
  std::vector<Move> moves;
  std::uint64_t key = 0;  // Equal for openings that reach the same position.

  [[nodiscard]] AnyState state(const AnyGame& game) const;
};

AnyState start_state(const AnyGame& game, std::string_view start);

// All of these throw InputError.
Opening random_opening(const AnyGame& game, int plies, std::uint64_t seed);
// One line to each position after so many free plies, up to symmetry, unless it ends the game.
std::vector<Opening> all_first_moves(const AnyGame& game, int plies);
// A position, or a list of moves.
Opening parse_opening(const AnyGame& game, std::string line);
// A line of an opening file; nothing for a blank line or a comment.
std::optional<Opening> read_opening_line(const AnyGame& game, std::string_view line);
void check_random_plies(const AnyGame& game, int plies);

}  // namespace pitlab::internal
