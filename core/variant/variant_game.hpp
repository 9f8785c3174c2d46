// Internal. The three rules that every game takes: `pie`, `komi` and `start`. They are laid over
// the plain game, whose own code never sees them, so a game that lacks them pays nothing.
#pragma once

#include <pitlab/core/any_game.hpp>

namespace pitlab::internal {

// Those of the three options whose names the game does not use for options of its own.
std::vector<Option> variant_options(const Description& game);

// Returns `plain` itself if the `options`, which are those of variant_options, ask for nothing.
// Throws InputError for a komi or a start that does not suit the game.
std::shared_ptr<const AnyGame> with_variant_rules(std::shared_ptr<const AnyGame> plain,
                                                  const Options& options);

// 1, or -1 once the players have swapped: it turns a side's margin into a player's, and back.
inline int swap_sign(const AnyState& state) { return state.pie == Pie::kSwapped ? -1 : 1; }

// Whether player 2 is to move, and may swap.
inline bool may_swap(const AnyGame& game, const AnyState& state) {
  return state.pie == Pie::kOpen && game.mover(state) == Mover::kSecond;
}

}  // namespace pitlab::internal
