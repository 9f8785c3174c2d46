#include <pitlab/agents/games/choko/tables/move_set.hpp>

#include <algorithm>

namespace pitlab::internal::choko {
namespace {

// Returns the empty set for coordinates off the board.
Holes hole_at(int file, int rank) {
  const bool inside = file >= 0 && file < 5 && rank >= 0 && rank < 5;
  return inside ? holes_of(1U << square_at(file, rank)) : 0;
}

// Lists every move of a kind, with the mover's sticks at index 0.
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

// The part of a move that lies in `region`, when `side` makes it.
Change restricted_to(const Change& change, Holes region, int side) {
  return {change.holes & region,
          {change.before[side] & region, change.before[1 - side] & region},
          {change.after[side] & region, change.after[1 - side] & region}};
}

void list_column_moves(MoveGroup& group) {
  const BoardIndexer& indexer = BoardIndexer::get();
  const Change& typical = group.inner_changes.front();
  for (const int side : {kAttacker, kDefender}) {
    group.inner_delta[side] =
        std::popcount(typical.after[side]) - std::popcount(typical.before[side]);
  }
  for (int first = 0; first <= kInnerHoles; ++first) {
    for (int second = 0; first + second <= kInnerHoles; ++second) {
      const std::vector<Sticks>& columns = indexer.fillings({first, second}).columns;
      for (const Change& change : group.inner_changes) {
        for (std::size_t column = 0; column < columns.size(); ++column) {
          if (!change.fits(columns[column])) continue;
          group.column_moves[first][second].push_back(
              {static_cast<std::uint16_t>(column),
               static_cast<std::uint16_t>(
                   indexer.column_of(change.applied(columns[column]), kIdentity))});
        }
      }
    }
  }
}

MoveSet make_move_set(MoveKind kind, int side) {
  MoveSet groups(2);
  groups[1].ring_changes.emplace_back();  // The empty change fits every ring.
  for (const Change& change : changes_of(kind)) {
    RingChange ring{restricted_to(change, kRing, side)};
    ring.delta = BoardIndexer::get().code_of(ring.after) - BoardIndexer::get().code_of(ring.before);
    const Change inner = restricted_to(change, kInner, side);
    if (inner.holes == 0) {
      groups[0].ring_changes.push_back(ring);
    } else if (ring.holes == 0) {
      groups[1].inner_changes.push_back(inner);
    } else {
      auto group = std::find_if(groups.begin() + 2, groups.end(), [&](const MoveGroup& other) {
        return other.inner_changes.front() == inner;
      });
      if (group == groups.end()) group = groups.insert(group, MoveGroup{{}, {inner}});
      group->ring_changes.push_back(ring);
    }
  }
  std::for_each(groups.begin() + 1, groups.end(), list_column_moves);
  return groups;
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
