// Internal. The state of 64 Jimafesosh rounds for SIMD playouts, as a structure of arrays with one
// byte (a lane) per round. The lanes advance together, by one lap or one pass at a time.
#pragma once

#include <pitlab/core/games/jimafesosh/board.hpp>
#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::jimafesosh {

struct alignas(64) Lanes {
  static constexpr int kCount = 64;
  using PerLane = std::array<std::int8_t, kCount>;

  std::array<PerLane, 12> holes;
  PerLane playing;     // -1 while playing; 0 in a finished or unused lane.
  PerLane relay_hole;  // The hole that the relay lifts next, or -1 at the start of a turn.
  PerLane seat;        // The player to move: 0 or 1.
  PerLane margin;      // Player 1's captures minus player 2's, without the board's last counter.
  PerLane counters_left;
  PerLane turns_to_stall;  // Turns without a capture until the round stalls, read as unsigned.
  PerLane laps;            // Laps sown so far in this turn.
  ByteLaneGenerators random;
  PerLane final_margin;  // The result of a finished lane, written by advance_lanes.

  std::array<std::int8_t, 12> player_1_owns;       // 1 for each hole that player 1 owns, else 0.
  std::array<std::int8_t, 12> player_1_gets_last;  // 1 where a last counter goes to player 1.
  std::int8_t quiet_limit;
};

// Plays a few laps in every lane, and returns a bit for each lane that should continue. A lane in
// a long relay is omitted: most long relays are endless, which scalar code detects sooner.
std::uint64_t advance_lanes(Lanes& lanes);

}  // namespace pitlab::internal::jimafesosh
