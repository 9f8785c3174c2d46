// Values the "exits" of a Choko table: the moves that change the material and so lead to a table
// that is already solved. An exit is a capture, or a placement and its forced reply.
#include <pitlab/agents/games/choko/tables/generator.hpp>

#include <atomic>
#include <cstring>
#include <optional>

namespace pitlab::internal::choko {
namespace {

// Counts the table's positions that are good for `side` with the opponent to move. A position is
// good for the attacker if the attacker wins, and good for the defender otherwise.
std::int64_t count_good_positions(const TableKey& key, int side, const TableLookup& solved) {
  if (key.game_is_over()) return position_count(key.sticks);
  const TableSummary summary = solved(key).summary();
  return side == kAttacker ? summary.losses : position_count(key.sticks) - summary.wins;
}

// A set of positions that a side wants to move to. It starts empty.
class TargetSet {
 public:
  explicit TargetSet(StickCounts sticks)
      : scheduler_(sticks),
        bitmap_(scheduler_.layout()),
        nonempty_rows_(scheduler_.layout().rows()) {}

  // Loads the table's positions that are good for `side` with the opponent to move.
  void load(const TableKey& key, int side, const TableLookup& solved) {
    const std::int64_t good = count_good_positions(key, side, solved);
    if (good == 0) return;
    std::optional<TableFile> file;  // Not needed if every position is good.
    if (good != position_count(key.sticks)) file = solved(key);
    scheduler_.for_each_block([&](std::size_t block) {
      const RowRange rows = scheduler_.layout().block(block);
      Chunk* chunks = bitmap_.row(*rows.slice, rows.first);
      const std::size_t size = rows.chunks() * sizeof(Chunk);
      if (file) {
        const Stream stream = side == kAttacker ? Stream::kLost : Stream::kWon;
        std::memcpy(chunks, file->content(block, stream).data(), size);
      } else {
        std::memset(chunks, 0, size);
      }
      if (!file || side == kDefender) complement(rows, chunks);
      flag_nonempty_rows(rows);
    });
  }

  // Collects the positions from which some move leads into `next`, or none does if not `reaching`.
  void derive(const MoveSet& moves, const TargetSet& next, bool reaching) {
    if (reaching && !next.nonempty_) return;
    scheduler_.for_each_batch(kEveryRow, [&](const Batch& batch, PredecessorFinder& finder) {
      const RowRange rows{&batch.slice, batch.rows.front(), batch.rows.back() + 1};
      if (next.nonempty_) finder.find(batch, moves, &next.bitmap_, &next.nonempty_rows_);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        Chunk* row = bitmap_.row(batch.slice, batch.rows[lane]);
        for (int chunk = 0; chunk < batch.slice.width; ++chunk)
          row[chunk] = next.nonempty_ ? finder.found(lane, chunk) : Chunk{};
      }
      if (!reaching) complement(rows, bitmap_.row(batch.slice, rows.first));
      flag_nonempty_rows(rows);
    });
  }

  // Adds to `predecessors` the positions from which one of the moves leads into this set.
  void add_predecessors(const MoveSet& moves, const RowScheduler& scheduler,
                        Bitmap& predecessors) const {
    if (!nonempty_) return;
    scheduler.for_each_batch(kEveryRow, [&](const Batch& batch, PredecessorFinder& finder) {
      finder.find(batch, moves, &bitmap_, &nonempty_rows_);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        Chunk* row = predecessors.row(batch.slice, batch.rows[lane]);
        for (int chunk = 0; chunk < batch.slice.width; ++chunk)
          row[chunk] |= finder.found(lane, chunk);
      }
    });
  }

 private:
  void flag_nonempty_rows(const RowRange& rows) {
    const Slice& slice = *rows.slice;
    std::uint8_t any = 0;
    for (std::uint32_t row = rows.first; row < rows.end; ++row) {
      nonempty_rows_[slice.first_row + row] = bitmap_.row_has_bits(slice, row);
      any |= nonempty_rows_[slice.first_row + row];
    }
    if (any != 0 && !nonempty_) nonempty_ = true;
  }

  RowScheduler scheduler_;
  Bitmap bitmap_;
  RowFlags nonempty_rows_;
  std::atomic<bool> nonempty_ = false;  // While false, the bitmap may be uninitialized.
};

}  // namespace

Bitmap good_exits(const TableRules& rules, const TableKey& key, const RowScheduler& scheduler,
                  int side, const TableLookup& solved) {
  const int other = 1 - side;
  Bitmap exits = scheduler.empty_bitmap();
  // If no position after the placements is good for the opponent, every position has a good exit.
  if (key.hand > 0 && count_good_positions(key.after_placements(), other, solved) == 0) {
    scheduler.complement_all(exits);
    return exits;
  }
  if (key.sticks[0] > 0 && key.sticks[1] > 0) {
    const TableKey captured = key.after_capture(other, rules);
    TargetSet after_jump(key.with_added(other, -1).sticks);
    if (captured == key.with_added(other, -1)) {
      after_jump.load(captured, side, solved);
    } else {
      TargetSet after_removal(captured.sticks);
      after_removal.load(captured, side, solved);
      after_jump.derive(move_set(MoveKind::kRemoval, side), after_removal, /*reaching=*/true);
    }
    after_jump.add_predecessors(move_set(MoveKind::kJump, side), scheduler, exits);
  }
  if (key.hand > 0) {
    TargetSet refuted(key.after_placements().sticks);
    refuted.load(key.after_placements(), other, solved);
    TargetSet after_placement(key.with_added(side, 1).sticks);
    after_placement.derive(move_set(MoveKind::kPlacement, other), refuted, /*reaching=*/false);
    after_placement.add_predecessors(move_set(MoveKind::kPlacement, side), scheduler, exits);
  }
  return exits;
}

}  // namespace pitlab::internal::choko
