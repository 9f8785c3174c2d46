#include <pitlab/agents/games/choko/tables/move_set.hpp>

#include <algorithm>

namespace pitlab::internal::choko {
namespace {

// Zero off the board.
Holes hole_at(int file, int rank) {
  const bool inside = file >= 0 && file < 5 && rank >= 0 && rank < 5;
  return inside ? holes_of(1U << square_at(file, rank)) : 0;
}

// With the mover's sticks first.
std::vector<Change> changes_of(MoveKind kind) {
  std::vector<Change> changes;
  for (int at = 0; at < kHoles; ++at) {
    const Holes from = hole_at(at % 5, at / 5);
    if (kind == MoveKind::kPlacement) changes.push_back({from, {0, 0}, {from, 0}});
    if (kind == MoveKind::kRemoval) changes.push_back({from, {0, from}, {0, 0}});
    for (const auto& [east, north] : {std::pair(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
      const Holes next = hole_at(at % 5 + east, at / 5 + north);
      const Holes beyond = hole_at(at % 5 + 2 * east, at / 5 + 2 * north);
      if (kind == MoveKind::kStep && next != 0)
        changes.push_back({from | next, {from, 0}, {next, 0}});
      if (kind == MoveKind::kJump && beyond != 0)
        changes.push_back({from | next | beyond, {from, next}, {beyond, 0}});
    }
  }
  return changes;
}

Change within(const Change& change, Holes region, int side) {
  return {change.holes & region,
          {change.before[side] & region, change.before[1 - side] & region},
          {change.after[side] & region, change.after[1 - side] & region}};
}

void list_slot_moves(Channel& channel) {
  const Geometry& geometry = Geometry::get();
  const Change& typical = channel.inner_changes.front();
  for (const int side : {kAttacker, kDefender}) {
    channel.inner_gain[side] =
        std::popcount(typical.after[side]) - std::popcount(typical.before[side]);
  }
  for (int first = 0; first <= kInnerHoles; ++first) {
    for (int second = 0; first + second <= kInnerHoles; ++second) {
      const std::vector<Sticks>& slots = geometry.fillings({first, second}).slots;
      for (const Change& change : channel.inner_changes) {
        for (std::size_t slot = 0; slot < slots.size(); ++slot) {
          if (!change.fits(slots[slot])) continue;
          channel.slot_moves[first][second].push_back(
              {static_cast<std::uint16_t>(slot),
               static_cast<std::uint16_t>(geometry.slot_of(change.applied(slots[slot]), 0))});
        }
      }
    }
  }
}

MoveSet make_move_set(MoveKind kind, int side) {
  MoveSet channels(2);
  channels[1].ring_changes.emplace_back();  // For the moves that leave the ring alone.
  for (const Change& change : changes_of(kind)) {
    RingChange ring{within(change, kRing, side)};
    ring.gain = Geometry::get().code_of(ring.after) - Geometry::get().code_of(ring.before);
    const Change inner = within(change, kInner, side);
    if (inner.holes == 0) {
      channels[0].ring_changes.push_back(ring);
    } else if (ring.holes == 0) {
      channels[1].inner_changes.push_back(inner);
    } else {
      const auto same = std::find_if(channels.begin() + 2, channels.end(), [&](const Channel& one) {
        return one.inner_changes.front() == inner;
      });
      Channel& channel = same != channels.end() ? *same : channels.emplace_back();
      channel.inner_changes = {inner};
      channel.ring_changes.push_back(ring);
    }
  }
  std::for_each(channels.begin() + 1, channels.end(), list_slot_moves);
  return channels;
}

}  // namespace

const MoveSet& move_set(MoveKind kind, int side) {
  static const auto sets = [] {
    std::array<MoveSet, 8> made;
    for (int index = 0; index < 8; ++index)
      made[index] = make_move_set(static_cast<MoveKind>(index / 2), index % 2);
    return made;
  }();
  return sets[2 * static_cast<int>(kind) + side];
}

}  // namespace pitlab::internal::choko
