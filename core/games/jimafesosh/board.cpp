#include <pitlab/core/games/jimafesosh/board.hpp>

namespace pitlab::internal::jimafesosh {

// Most endless relays soon return to a rotation of their position. Detecting that cycle saves
// sowing all the way to kLapLimit.
bool reaches_lap_limit(Rows rows, int hole, int laps) {
  std::array<Rows, kHoles> rotated;  // Indexed by where the rotation puts `hole`.
  Relay relay(rows, hole);
  for (int rotation = 0; rotation < kHoles; ++rotation) {
    rotated[(hole + rotation) % kHoles] = rows;
    constexpr std::uint64_t kRowMask = 0xff * kLowBitOfSixBytes;
    rows = {(rows[0] << 8 & kRowMask) | rows[1] >> 40, (rows[1] << 8 & kRowMask) | rows[0] >> 40};
  }
  while (relay.sow_lap()) {
    const Rows& seen = rotated[relay.hole()];
    const Rows now = relay.rows();
    ++laps;
    if (laps == kLapLimit || ((now[0] ^ seen[0]) | (now[1] ^ seen[1])) == 0) return true;
  }
  return false;
}

}  // namespace pitlab::internal::jimafesosh
