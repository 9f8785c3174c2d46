// Internal. The generator's own rules of movement, with each move split into what it does to the
// ring and what it does to the inner holes. It shares none with the kernel that checks the tables.
#pragma once

#include <pitlab/agents/games/choko/tables/layout.hpp>

namespace pitlab::internal::choko {

// Some holes' contents before and after a move.
struct Change {
  Holes holes = 0;
  Sticks before{};
  Sticks after{};

  bool operator==(const Change&) const = default;
  [[nodiscard]] bool fits(const Sticks& sticks) const {
    return (sticks[0] & holes) == before[0] && (sticks[1] & holes) == before[1];
  }
  [[nodiscard]] Sticks applied(const Sticks& sticks) const {
    return {(sticks[0] & ~holes) | after[0], (sticks[1] & ~holes) | after[1]};
  }
};

struct RingChange : Change {
  RingCode gain{};
};

struct SlotMove {
  std::uint16_t from;
  std::uint16_t to;
};

// Any of the ring changes, together with any of some inner ones.
struct Channel {
  std::vector<RingChange> ring_changes;
  std::vector<Change> inner_changes;  // None for moves that stay on the ring.
  StickCounts inner_gain{};
  // By the inner holes' sticks before the move.
  std::array<std::array<std::vector<SlotMove>, kInnerHoles + 1>, kInnerHoles + 1> slot_moves{};
};

enum class MoveKind : std::uint8_t { kStep, kJump, kPlacement, kRemoval };

// The first channel has the moves that stay on the ring.
using MoveSet = std::vector<Channel>;

const MoveSet& move_set(MoveKind kind, int side);

}  // namespace pitlab::internal::choko
