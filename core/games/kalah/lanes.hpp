// Internal. The state of 64 Kalah games for SIMD playouts, as a structure of arrays with one byte
// (a lane) per game.
#pragma once

#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::kalah {

// A lane with an empty row is finished or unused, and a ply leaves its position unchanged.
struct alignas(64) Lanes {
  static constexpr int kCount = 64;
  static constexpr int kMaxHoles = 6;
  using PerLane = std::array<std::int8_t, kCount>;

  std::array<PerLane, kMaxHoles> mine;  // The mover's row, in sowing order.
  std::array<PerLane, kMaxHoles> theirs;
  PerLane seat;    // The player to move: 0 or 1.
  PerLane margin;  // The first player's lead in the stores.
  ByteLaneGenerators random;
  PerLane final_margin;  // The margin once both rows are banked, written by advance_lanes.

  int holes;
  bool empty_capture;
};

// Plays a few plies in the lanes whose bit is set in `busy`. Returns those still playing.
std::uint64_t advance_lanes(Lanes& lanes, std::uint64_t busy);

}  // namespace pitlab::internal::kalah
