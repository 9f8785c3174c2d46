// Internal. Sixty-four rounds of Jimafesosh, one to a byte lane. A step is one lap, or a pass.
#pragma once

#include <pitlab/core/games/jimafesosh/board.hpp>
#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::jimafesosh {

struct alignas(64) Lanes {
  static constexpr int kCount = 64;

  using Plane = std::array<std::int8_t, kCount>;

  std::array<Plane, 12> holes;
  Plane playing;     // -1, or 0 in a finished or unused lane.
  Plane lifting;     // The hole that the relay lifts next, or -1 at the start of a turn.
  Plane seat;        // 0 or 1.
  Plane margin;      // Without the last counter.
  Plane left;        // Counters on the board.
  Plane quiet_left;  // Turns until the round stalls. Unsigned.
  Plane laps;        // Of this turn, so far.
  ByteLaneGenerators random;
  Plane final_margin;  // Of a finished lane. Written by advance_lanes.

  std::array<std::int8_t, 12> of_player_1;       // 1 or 0 for each hole.
  std::array<std::int8_t, 12> last_to_player_1;  // Likewise, for who gets a last counter there.
  std::int8_t quiet_limit;
};

// Takes a few steps in every lane, and returns the lanes that are still playing, but for those in a
// long relay. Most such relays are endless, which scalar code finds out sooner.
std::uint64_t advance_lanes(Lanes& lanes);

}  // namespace pitlab::internal::jimafesosh
