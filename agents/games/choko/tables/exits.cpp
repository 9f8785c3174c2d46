#include <pitlab/agents/games/choko/tables/exits.hpp>

#include <atomic>
#include <cstring>
#include <optional>

namespace pitlab::internal::choko {
namespace {

// With the other side to move.
std::int64_t positions_suiting(const TableKey& key, int side, const TableLookup& solved) {
  if (key.game_is_over()) return arrangements(key.sticks);
  const TableSummary summary = solved(key).summary();
  return side == kAttacker ? summary.losses : arrangements(key.sticks) - summary.wins;
}

// The positions that a side would like to move to.
class Goal {
 public:
  explicit Goal(StickCounts sticks)
      : stripes_(sticks), plane_(stripes_.layout()), occupied_(stripes_.layout().rows()) {}

  // Those of a table that suit `side`, with the other to move.
  void read(const TableKey& key, int side, const TableLookup& solved) {
    const std::int64_t suiting = positions_suiting(key, side, solved);
    if (suiting == 0) return;
    const auto file =
        suiting == arrangements(key.sticks) ? std::nullopt : std::optional(solved(key));
    stripes_.for_each_block([&](std::size_t block, const Rows& rows) {
      Chunk* chunks = plane_.row(*rows.part, rows.first);
      const std::size_t size = rows.chunks() * sizeof(Chunk);
      if (file) {
        const Stream stream = side == kAttacker ? Stream::kLost : Stream::kWon;
        std::memcpy(chunks, file->content(block, stream).data(), size);
      } else {
        std::memset(chunks, 0, size);
      }
      if (!file || side == kDefender) complement(rows, chunks);
      note_occupied(rows);
    });
  }

  // Those from which one of the moves reaches `next`, or else those from which none does.
  void derive(const MoveSet& moves, const Goal& next, bool reaching) {
    if (reaching && !next.any_) return;
    stripes_.for_each_batch(nullptr, [&](const Batch& batch, Reach& reach) {
      const Rows rows{&batch.part, batch.rows.front(), batch.rows.back() + 1};
      if (next.any_) reach.find(batch, moves, &next.plane_, &next.occupied_);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        Chunk* row = plane_.row(batch.part, batch.rows[lane]);
        for (int chunk = 0; chunk < batch.part.width; ++chunk)
          row[chunk] = next.any_ ? reach.found(lane, chunk) : Chunk{};
      }
      if (!reaching) complement(rows, plane_.row(batch.part, rows.first));
      note_occupied(rows);
    });
  }

  void mark_origins(const MoveSet& moves, const Stripes& stripes, Plane& origins) const {
    if (!any_) return;
    stripes.for_each_batch(nullptr, [&](const Batch& batch, Reach& reach) {
      reach.find(batch, moves, &plane_, &occupied_);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        Chunk* row = origins.row(batch.part, batch.rows[lane]);
        for (int chunk = 0; chunk < batch.part.width; ++chunk)
          row[chunk] |= reach.found(lane, chunk);
      }
    });
  }

 private:
  void note_occupied(const Rows& rows) {
    const Part& part = *rows.part;
    std::uint8_t any = 0;
    for (std::uint32_t row = rows.first; row < rows.end; ++row)
      any |= occupied_[part.first_row + row] = plane_.holds_any(part, row);
    if (any != 0 && !any_) any_ = true;
  }

  Stripes stripes_;
  Plane plane_;
  RowFlags occupied_;
  std::atomic<bool> any_ = false;  // Without any, the plane is never read.
};

bool can_capture(const TableKey& key) { return key.sticks[0] > 0 && key.sticks[1] > 0; }

}  // namespace

std::vector<TableKey> tables_needed(const TableRules& rules, const TableKey& key) {
  std::vector<TableKey> needed;
  if (can_capture(key))
    needed = {key.after_capture(kAttacker, rules), key.after_capture(kDefender, rules)};
  if (key.hand > 0) needed.push_back(key.after_placements());
  std::erase_if(needed, [](const TableKey& other) { return other.game_is_over(); });
  return needed;
}

Plane good_exits(const TableRules& rules, const TableKey& key, const Stripes& stripes, int side,
                 const TableLookup& solved) {
  const int other = 1 - side;
  Plane exits = stripes.blank_plane();
  // Where one side is far ahead, every placement is as good as any move can be.
  if (key.hand > 0 && positions_suiting(key.after_placements(), other, solved) == 0) {
    stripes.for_each(
        [&](const Rows& rows) { complement(rows, exits.row(*rows.part, rows.first)); });
    return exits;
  }
  if (can_capture(key)) {
    const TableKey captured = key.after_capture(other, rules);
    Goal after_jump(key.with(other, -1).sticks);
    if (captured == key.with(other, -1)) {
      after_jump.read(captured, side, solved);
    } else {
      Goal after_removal(captured.sticks);
      after_removal.read(captured, side, solved);
      after_jump.derive(move_set(MoveKind::kRemoval, side), after_removal, true);
    }
    after_jump.mark_origins(move_set(MoveKind::kJump, side), stripes, exits);
  }
  if (key.hand > 0) {
    Goal refuted(key.after_placements().sticks);
    refuted.read(key.after_placements(), other, solved);
    Goal after_placement(key.with(side, 1).sticks);
    after_placement.derive(move_set(MoveKind::kPlacement, other), refuted, false);
    after_placement.mark_origins(move_set(MoveKind::kPlacement, side), stripes, exits);
  }
  return exits;
}

}  // namespace pitlab::internal::choko
