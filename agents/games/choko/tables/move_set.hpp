// Internal. Choko's moves for the table generator, each split into its effect on the outer ring (a
// change of row) and on the inner holes (a change of column). They are written independently of the
// game's own move generator, which verifies the tables.
#pragma once

#include <pitlab/agents/games/choko/tables/layout.hpp>

namespace pitlab::internal::choko {

// The contents of `holes` before and after a move.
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
  RingCode delta{};  // What the move adds to the ring's code.
};

struct ColumnMove {
  std::uint16_t from;
  std::uint16_t to;
};

// The moves that combine any one of `ring_changes` with any one of `inner_changes`.
struct MoveGroup {
  std::vector<RingChange> ring_changes;
  std::vector<Change> inner_changes;  // Empty for moves that stay on the ring.
  StickCounts inner_delta{};          // The change in the numbers of sticks on the inner holes.
  // `inner_changes` as pairs of columns, indexed by the inner stick counts before the move.
  std::array<std::array<std::vector<ColumnMove>, kInnerHoles + 1>, kInnerHoles + 1> column_moves{};
};

enum class MoveKind : std::uint8_t { kStep, kJump, kPlacement, kRemoval };

// All moves of one kind. Group 0 stays on the ring, and group 1 stays on the inner holes.
using MoveSet = std::vector<MoveGroup>;

const MoveSet& move_set(MoveKind kind, int side);

}  // namespace pitlab::internal::choko
