// Internal. Thirty-two games of Choko, one to a 32-bit lane. A step is one ply.
#pragma once

#include <pitlab/core/kernels/lanes.hpp>

namespace pitlab::internal::choko {

using LaneRandom = SmallFastChaotic<std::uint32_t, 21, 9, 3>;

// The planes mirror Choko::State.
struct alignas(64) Lanes {
  static constexpr int kCount = 32;
  using Plane = std::array<std::uint32_t, kCount>;

  Plane mine;
  Plane theirs;
  Plane my_hand;
  Plane their_hand;
  Plane quiet;
  Plane seat;
  Plane duty;      // 0 for none, 1 to place, 2 to remove.
  Plane obliging;  // All ones or zero.
  Plane playing;   // All ones, or zero in a finished or unused lane.
  Plane lost;      // All ones if the game ended with "mine" losing.
  std::array<Plane, 4> random;

  std::uint32_t quiet_limit;
  bool double_capture;
  bool blocked_loses;
  bool moving_obliges;
};

// Takes a few steps in every lane, and returns the lanes that are still playing.
std::uint64_t advance_lanes(Lanes& lanes);

}  // namespace pitlab::internal::choko
