// Internal. The scale of alpha-beta's values.
#pragma once

#include <cstdlib>

namespace pitlab::internal {

// In a game without margins, a win is worth kWinValue less its distance in plies, like a mate
// score. A win that the endgame tables promise is worth less than any that the search finds.
inline constexpr int kWinValue = 1'000'000'000;
inline constexpr int kMinWinValue = kWinValue - 1000;
inline constexpr int kTableWinValue = kWinValue / 2;
inline constexpr int kInfiniteValue = kWinValue + 1;

struct Window {
  int alpha;
  int beta;
};

// Brings a win or a loss nearer by `plies`. The transposition table stores its distance from the
// entry's position, whereas the search counts from the root.
inline int shift_win_distance(int value, int plies) {
  if (std::abs(value) < kMinWinValue) return value;
  return value > 0 ? value + plies : value - plies;
}

}  // namespace pitlab::internal
