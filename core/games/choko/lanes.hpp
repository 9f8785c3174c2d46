// Internal. The state of 32 Choko games for SIMD playouts, as a structure of arrays with one 32-bit
// word (a lane) per game.
#pragma once

#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::choko {

using LaneRandom = SmallFastChaotic<std::uint32_t, 21, 9, 3>;

// The fields mirror those of Choko::State.
struct alignas(64) Lanes {
  static constexpr int kCount = 32;
  using PerLane = std::array<std::uint32_t, kCount>;

  PerLane mine;
  PerLane theirs;
  PerLane my_hand;
  PerLane their_hand;
  PerLane quiet;
  PerLane seat;                  // The player to move: 0 or 1.
  PerLane obligation;            // The value of Choko::State::forced.
  PerLane placing_forces_reply;  // All ones or zero.
  PerLane playing;               // All ones while playing; zero in a finished or unused lane.
  PerLane lost;                  // All ones if the game ended in a loss for `seat`.
  std::array<PerLane, 4> random;

  std::uint32_t quiet_limit;
  bool double_capture;
  bool blocked_loses;
  bool forces_only_after_move;
};

// Plays a few plies in every lane, and returns a bit for each lane that is still playing.
std::uint64_t advance_lanes(Lanes& lanes);

}  // namespace pitlab::internal::choko
