// Internal. Tests a game's code against the contract of docs/extending.md, over random games.
#pragma once

#include <pitlab/core/any_game.hpp>

namespace pitlab::internal {

struct CheckScope {
  std::int64_t moves;  // About how many each part of the check plays.
  bool presentation;   // Whether to check what has no bearing on the results of games, too.
};

// A run makes a brief check of a user's game.
inline constexpr CheckScope kBriefCheck{20'000, false};
inline constexpr CheckScope kFullCheck{400'000, true};

// Returns the number of positions that it checked. At the first breach it throws InputError, with
// the position and the moves that reach it.
std::int64_t check_conformance(const AnyGame& game, const CheckScope& scope,
                               std::uint64_t seed = 1);

}  // namespace pitlab::internal
