// Internal. The state of 32 games of Connect Four for SIMD playouts, as a structure of arrays with
// one 64-bit word (a lane) per game.
#pragma once

#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::connect_four {

// A lane draws a column without looking, and stands still if that column is full. The legal columns
// stay equally likely, and none has to be counted. Each random word serves four draws.
inline constexpr int kDrawsPerWord = 4;

struct alignas(64) Lanes {
  static constexpr int kCount = 32;
  using PerLane = std::array<std::uint64_t, kCount>;

  PerLane mine;
  PerLane occupied;
  PerLane open;  // The empty cells, or none once the game is won.
  std::array<PerLane, 4> random;

  int columns;
  int stride;
};

// Makes a few draws in every lane, and returns a bit for each lane that is still playing.
std::uint64_t advance_lanes(Lanes& lanes);

}  // namespace pitlab::internal::connect_four
