// Internal. The state of 16 games of Othello for SIMD playouts, as a structure of arrays with one
// 64-bit word (a lane) per game.
#pragma once

#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::othello {

struct alignas(64) Lanes {
  static constexpr int kCount = 16;
  using PerLane = std::array<std::uint64_t, kCount>;

  PerLane mine;
  PerLane theirs;
  PerLane last_square;  // The last move, as a bitboard that is empty for a pass.
  PerLane playing;      // Zero once both players have passed.
  std::array<PerLane, 4> random;

  std::uint64_t board;
};

// Plays an even number of plies in every lane, so that `mine` stays with the same player. Returns a
// bit for each lane that is still playing.
std::uint64_t advance_lanes(Lanes& lanes);

}  // namespace pitlab::internal::othello
