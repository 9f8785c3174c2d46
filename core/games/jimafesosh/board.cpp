#include <pitlab/core/games/jimafesosh/board.hpp>

namespace pitlab::internal::jimafesosh {

// Most endless relays soon repeat their position, turned round the board, which saves sowing up to
// the limit.
bool reaches_lap_limit(Rows rows, int hole, int laps) {
  std::array<Rows, kHoles> turned;  // By the hole to lift.
  Relay relay(rows, hole);
  for (int turn = 0; turn < kHoles; ++turn) {
    turned[(hole + turn) % kHoles] = rows;
    constexpr std::uint64_t kRow = 0xff * kLowBitOfSixBytes;
    rows = {(rows[0] << 8 & kRow) | rows[1] >> 40, (rows[1] << 8 & kRow) | rows[0] >> 40};
  }
  while (relay.lap()) {
    const Rows& seen = turned[relay.hole()];
    const Rows now = relay.rows();
    if (++laps == kLapLimit || ((now[0] ^ seen[0]) | (now[1] ^ seen[1])) == 0) return true;
  }
  return false;
}

}  // namespace pitlab::internal::jimafesosh
