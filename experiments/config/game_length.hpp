// Internal. How long a game is, for sizing a starter and for estimating a run's time.
#pragma once

#include <pitlab/core/any_game.hpp>

namespace pitlab::internal {

// The mean number of moves that are not forced, in a few fixed random games. It is at least 1.
inline double typical_choices(const AnyGame& game) {
  constexpr int kGames = 20;
  std::array rngs{Rng(1), Rng(2), Rng(3)};
  double total = 0;
  for (int i = 0; i < kGames; ++i) {
    AnyState state = game.start();
    std::vector<Move> moves;
    const auto [first, second] = game.play_randomly(state, rngs, moves);
    total += first + second;
  }
  return std::max(total / kGames, 1.0);
}

}  // namespace pitlab::internal
