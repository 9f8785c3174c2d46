// Internal. Sixty-four games of Kalah, one to a byte lane. A step is one move.
#pragma once

#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::kalah {

// A lane with an empty row is finished or unused, and steps leave its position as it is.
struct alignas(64) Lanes {
  static constexpr int kCount = 64;
  static constexpr int kMaxHoles = 6;
  using Plane = std::array<std::int8_t, kCount>;

  std::array<Plane, kMaxHoles> mine;  // The mover's row, in sowing order.
  std::array<Plane, kMaxHoles> theirs;
  Plane seat;    // 0 or 1.
  Plane margin;  // The first player's lead in the stores.
  ByteLaneGenerators random;
  Plane final_margin;  // With the rows banked. Written by advance_lanes.

  int holes;
  bool empty_capture;
};

// Takes a few steps in the lanes of `busy`, and returns the lanes that are still playing.
std::uint64_t advance_lanes(Lanes& lanes, std::uint64_t busy);

}  // namespace pitlab::internal::kalah
