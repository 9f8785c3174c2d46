// Internal. Where games start.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

struct Opening {
  std::string start;  // A position; empty for the game's own start.
  std::vector<Move> moves;
  std::uint64_t key = 0;  // Equal for openings that reach the same position.
};

AnyState start_state(const AnyGame& game, std::string_view start);

// The opening of the pairs with this index, in every pairing. A list is used in order, and again
// from the top when it runs out.
Opening opening_at(const Config& config, const AnyGame& game, std::int64_t index);

// A line of an opening file; nothing for a blank line or a comment. Both throw InputError.
std::optional<Opening> read_opening_line(const AnyGame& game, std::string_view line);
void check_random_plies(const AnyGame& game, int plies);

}  // namespace pitlab::internal
