#include <pitlab/agents/games/choko/tables/generator.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <optional>

namespace pitlab::internal::choko {
namespace {

// The first flagged row, or flags.size() if there is none. A string_view searches with memchr.
std::size_t first_flag(const RowFlags& flags) {
  const std::string_view bytes(reinterpret_cast<const char*>(flags.data()), flags.size());
  return std::min(bytes.find('\1'), flags.size());
}

bool has_column(const Chunk* row, int column) {
  return (row[column / kChunkColumns][column % kSymmetries] >> column / kSymmetries % 64 & 1) != 0;
}

// Counts the positions whose bit equals `set`, without reduction by symmetry.
std::int64_t count_positions(const RowScheduler& scheduler, const Bitmap& bitmap, bool set) {
  const std::uint64_t flip = set ? 0 : ~std::uint64_t{0};
  const BoardIndexer& indexer = BoardIndexer::get();
  std::atomic<std::int64_t> total = 0;
  scheduler.for_each([&](const RowRange& rows) {
    const Slice& slice = *rows.slice;
    std::int64_t sum = 0;
    for (std::uint32_t row = rows.first; row < rows.end; ++row) {
      std::int64_t bits = 0;
      for (int chunk = 0; chunk < slice.width; ++chunk) {
        const Chunk counted =
            (bitmap.row(slice, row)[chunk] ^ flip) & slice.fillings->distinct[chunk];
        if (!any_bit(counted)) continue;
        for (int word = 0; word < kSymmetries; ++word) bits += std::popcount(counted[word]);
      }
      if (bits > 0)
        sum += bits * indexer.index_of(indexer.code_of(scheduler.rings(slice)[row])).weight;
    }
    total += sum;
  });
  return total;
}

// Finds where the attacker can force a win against the defender, in order of distance. An "exit" is
// a capture or placement, which leads to a solved table. A step, to a neighbouring hole, stays in
// this table. layout.hpp explains rows, rings, slices and chunks.
class Generator {
 public:
  Generator(const TableRules& rules, const TableKey& key, const TableLookup& solved)
      : rules_(rules),
        key_(key),
        scheduler_(key.sticks),
        new_wins_(good_exits(rules, key, scheduler_, kAttacker, solved)),
        may_lose_(good_exits(rules, key, scheduler_, kDefender, solved)) {}

  std::string run() {
    solve_first_ply();
    solve_up_to(rules_.quiet_limit);
    TableWriter writer(layout_.block_count());
    scheduler_.for_each_block(
        [&](std::size_t block) { writer.encode(block, not_won_, lost_, distance_bits_); });
    TableSummary summary;
    summary.wins = count_positions(scheduler_, not_won_, /*set=*/false);
    summary.losses = count_positions(scheduler_, lost_, /*set=*/true);
    summary.longest_win = longest_[kAttacker];
    summary.longest_loss = longest_[kDefender];
    distance_bits_.clear();
    // Results beyond the quiet limit are counted for the summary, but not stored.
    if (solve_next_ply()) {
      solve_up_to(std::numeric_limits<int>::max());
      summary.late_wins = count_positions(scheduler_, not_won_, /*set=*/false) - summary.wins;
      summary.late_losses = count_positions(scheduler_, lost_, /*set=*/true) - summary.losses;
      if (summary.late_wins > 0) summary.longest_late_win = longest_[kAttacker];
    }
    summary.longest_example = longest_example_;
    return writer.finish(rules_, key_, summary);
  }

 private:
  // What is known about the positions with one side to move.
  struct SideProgress {
    explicit SideProgress(const Layout& layout)
        : undecided(layout.rows(), 1), changed(layout.rows()), maybe_blocked(layout.rows()) {}

    RowFlags undecided;             // Rows with a position that may yet be decided.
    RowFlags changed;               // Rows in which the last ply decided a position.
    RowFlags maybe_blocked;         // Rows in which this side has no step within the ring.
    std::optional<Bitmap> blocked;  // Positions with no move. Valid only in `maybe_blocked` rows.
  };

  // Decides the positions at distance 0 (losses by blocking) and at distance 1.
  void solve_first_ply() {
    scheduler_.complement_all(not_won_);
    scheduler_.complement_all(may_lose_);
    find_blocked(kDefender);
    if (key_.hand == 0 && !rules_.blocked_loses) find_blocked(kAttacker);
    if (key_.hand == 0 && rules_.blocked_loses) mark_blocked_as_lost();
    ply_ = 1;
    find_wins(candidate_rows(kAttacker), /*with_exits=*/true);
    find_losses(sides_[kDefender].maybe_blocked);
    record_wins(RowFlags(layout_.rows(), 1));
    scheduler_.for_each([&](const RowRange& rows) {
      for (std::uint32_t row = rows.first; row < rows.end; ++row)
        sides_[kDefender].undecided[rows.slice->first_row + row] =
            may_lose_.row_has_bits(*rows.slice, row);
    });
    update_longest();
  }

  void solve_up_to(int last_ply) {
    while (ply_ < last_ply) {
      if (!solve_next_ply()) break;
    }
  }

  // Decides the positions at the next distance, and returns whether there were any.
  bool solve_next_ply() {
    ++ply_;
    const RowFlags attacker_rows = candidate_rows(kAttacker);
    const RowFlags defender_rows = candidate_rows(kDefender);
    // Each side must see the other's positions as they stood a ply ago.
    const RowFlags with_wins = find_wins(attacker_rows, /*with_exits=*/false);
    find_losses(defender_rows);
    record_wins(with_wins);
    return update_longest();
  }

  void find_blocked(int side) {
    const MoveSet& steps = move_set(MoveKind::kStep, side);
    SideProgress& own = sides_[side];
    scheduler_.for_each_batch(kEveryRow, [&](const Batch& batch, PredecessorFinder& /*finder*/) {
      const BatchRings rings(batch);
      std::uint64_t can_step = 0;
      for (const Change& step : steps.front().ring_changes) can_step |= rings.lanes_fitting(step);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane)
        own.maybe_blocked[batch.slice.first_row + batch.rows[lane]] = ~can_step >> lane & 1;
    });
    if (key_.hand > 0) return;
    Bitmap& blocked = own.blocked.emplace(layout_);
    scheduler_.for_each_batch(&own.maybe_blocked, [&](const Batch& batch, auto& finder) {
      const Slice& slice = batch.slice;
      for (const MoveKind kind : {MoveKind::kStep, MoveKind::kJump}) {
        finder.find(batch, move_set(kind, side), /*target=*/nullptr);
        for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
          Chunk* row = blocked.row(slice, batch.rows[lane]);
          for (int chunk = 0; chunk < slice.width; ++chunk) {
            if (kind == MoveKind::kStep) row[chunk] = slice.fillings->used[chunk];
            row[chunk] &= ~finder.found(lane, chunk);
          }
        }
      }
    });
  }

  void mark_blocked_as_lost() {
    SideProgress& defender = sides_[kDefender];
    const Bitmap blocked = std::move(defender.blocked.value());
    defender.blocked.reset();
    scheduler_.for_each_batch(&defender.maybe_blocked, [&](const Batch& batch, auto& /*finder*/) {
      const Slice& slice = batch.slice;
      for (const std::uint32_t row : batch.rows) {
        for (int chunk = 0; chunk < slice.width; ++chunk) {
          lost_.row(slice, row)[chunk] = blocked.row(slice, row)[chunk];
          may_lose_.row(slice, row)[chunk] &= ~blocked.row(slice, row)[chunk];
        }
        defender.changed[slice.first_row + row] = lost_.row_has_bits(slice, row);
      }
    });
  }

  // The row's positions in which `side` must pass. Null if the row cannot have any.
  [[nodiscard]] const Chunk* forced_passes(int side, const Slice& slice, std::uint32_t row) const {
    const SideProgress& own = sides_[side];
    if (!own.blocked || own.maybe_blocked[slice.first_row + row] == 0) return nullptr;
    return own.blocked->row(slice, row);
  }

  // The rows in which the next ply may decide a position for `side`. Steps are reversible, so these
  // are the undecided rows within a step of those that just changed for the opponent.
  [[nodiscard]] RowFlags candidate_rows(int side) const {
    const RowFlags& changed = sides_[1 - side].changed;
    const RowFlags& undecided = sides_[side].undecided;
    // Once a third of the rows have changed, nearly every row is a neighbour of one.
    if (std::accumulate(changed.begin(), changed.end(), 0U) > changed.size() / 3) return undecided;
    RowFlags candidates(changed.size());
    scheduler_.for_each_batch(&changed, [&](const Batch& batch, PredecessorFinder& finder) {
      finder.flag_neighbours(batch, move_set(MoveKind::kStep, side), layout_, candidates);
    });
    std::transform(candidates.begin(), candidates.end(), undecided.begin(), candidates.begin(),
                   std::bit_and<>());
    return candidates;
  }

  // The attacker wins with a move to a lost position. Puts the wins in new_wins_, and returns their
  // rows. At ply 1, `with_exits` keeps the winning exits that new_wins_ starts with.
  RowFlags find_wins(const RowFlags& candidates, bool with_exits) {
    RowFlags with_wins(candidates.size());
    scheduler_.for_each_batch(&candidates, [&](const Batch& batch, PredecessorFinder& finder) {
      const Slice& slice = batch.slice;
      prefetch(not_won_, batch);
      finder.find(batch, move_set(MoveKind::kStep, kAttacker), &lost_, &sides_[kDefender].changed);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        const std::uint32_t row = batch.rows[lane];
        const Chunk* blocked = forced_passes(kAttacker, slice, row);
        std::array<Chunk, kMaxRowChunks> wins;
        Chunk any{};
        for (int chunk = 0; chunk < slice.width; ++chunk) {
          wins[chunk] = finder.found(lane, chunk);
          if (blocked != nullptr) wins[chunk] |= blocked[chunk] & lost_.row(slice, row)[chunk];
          if (with_exits) wins[chunk] |= new_wins_.row(slice, row)[chunk];
          wins[chunk] &= not_won_.row(slice, row)[chunk];
          any |= wins[chunk];
        }
        if (!any_bit(any)) continue;
        for (int chunk = 0; chunk < slice.width; ++chunk)
          new_wins_.row(slice, row)[chunk] = wins[chunk];
        with_wins[slice.first_row + row] = 1;
      }
    });
    return with_wins;
  }

  // The defender loses when no exit helps and every other move leads to a win for the attacker.
  void find_losses(const RowFlags& candidates) {
    SideProgress& defender = sides_[kDefender];
    std::ranges::fill(defender.changed, 0);
    scheduler_.for_each_batch(&candidates, [&](const Batch& batch, PredecessorFinder& finder) {
      const Slice& slice = batch.slice;
      prefetch(may_lose_, batch);
      finder.find(batch, move_set(MoveKind::kStep, kDefender), &not_won_,
                  &sides_[kAttacker].undecided);
      for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
        const std::uint32_t row = batch.rows[lane];
        const Chunk* blocked = forced_passes(kDefender, slice, row);
        Chunk* may_lose = may_lose_.row(slice, row);
        std::array<Chunk, kMaxRowChunks> losses;
        Chunk any{};
        for (int chunk = 0; chunk < slice.width; ++chunk) {
          losses[chunk] = may_lose[chunk] & ~finder.found(lane, chunk);
          if (blocked != nullptr)
            losses[chunk] &= ~(blocked[chunk] & not_won_.row(slice, row)[chunk]);
          any |= losses[chunk];
        }
        if (!any_bit(any)) continue;
        for (int chunk = 0; chunk < slice.width; ++chunk) {
          may_lose[chunk] ^= losses[chunk];
          lost_.row(slice, row)[chunk] |= losses[chunk];
        }
        defender.changed[slice.first_row + row] = 1;
        defender.undecided[slice.first_row + row] = may_lose_.row_has_bits(slice, row);
      }
    });
  }

  static void prefetch(const Bitmap& bitmap, const Batch& batch) {
    for (const std::uint32_t row : batch.rows) {
      for (int chunk = 0; chunk < batch.slice.width; ++chunk)
        __builtin_prefetch(bitmap.row(batch.slice, row) + chunk, 0, 2);
    }
  }

  // Removes new_wins_ from not_won_, and stores their distance if it is within the quiet limit.
  void record_wins(const RowFlags& with_wins) {
    SideProgress& attacker = sides_[kAttacker];
    attacker.changed = with_wins;
    const unsigned stored_distance = ply_ <= rules_.quiet_limit ? ply_ - 1 : 0;
    if (first_flag(with_wins) == with_wins.size()) return;
    while (stored_distance >> distance_bits_.size() != 0)
      distance_bits_.push_back(scheduler_.empty_bitmap());
    scheduler_.for_each_batch(&with_wins, [&](const Batch& batch, PredecessorFinder& /*finder*/) {
      const Slice& slice = batch.slice;
      prefetch(new_wins_, batch);
      const auto toggle_wins = [&](Bitmap& bitmap) {
        prefetch(bitmap, batch);
        for (const std::uint32_t row : batch.rows) {
          for (int chunk = 0; chunk < slice.width; ++chunk)
            bitmap.row(slice, row)[chunk] ^= new_wins_.row(slice, row)[chunk];
        }
      };
      for_each_bit(stored_distance, [&](int bit) { toggle_wins(distance_bits_[bit]); });
      toggle_wins(not_won_);
      for (const std::uint32_t row : batch.rows) {
        attacker.undecided[slice.first_row + row] = not_won_.row_has_bits(slice, row);
        attacker.changed[slice.first_row + row] = new_wins_.row_has_bits(slice, row);
      }
    });
  }

  // Updates the longest distances, and returns whether the last ply decided any position.
  bool update_longest() {
    bool any = false;
    for (const int side : {kAttacker, kDefender}) {
      const RowFlags& changed = sides_[side].changed;
      const std::size_t first = first_flag(changed);
      if (first == changed.size()) continue;
      any = true;
      longest_[side] = ply_;
      if (side == kAttacker) longest_example_ = first_new_win(first);
    }
    return any;
  }

  [[nodiscard]] Sticks first_new_win(std::size_t row) const {
    const Slice& slice =
        *std::prev(std::ranges::upper_bound(layout_.slices(), row, {}, &Slice::first_row));
    const Chunk* wins = new_wins_.row(slice, row - slice.first_row);
    int column = 0;
    while (!has_column(wins, column)) ++column;
    const Sticks ring = scheduler_.rings(slice)[row - slice.first_row];
    const Sticks inner = slice.fillings->columns[column];
    return {ring[0] | inner[0], ring[1] | inner[1]};
  }

  TableRules rules_;
  TableKey key_;
  RowScheduler scheduler_;
  const Layout& layout_ = scheduler_.layout();
  // new_wins_ and not_won_ have the attacker to move; may_lose_ and lost_ have the defender.
  Bitmap new_wins_;
  Bitmap may_lose_;  // Positions that are not yet lost, and that no exit saves.
  Bitmap not_won_ = scheduler_.empty_bitmap();
  Bitmap lost_ = scheduler_.empty_bitmap();
  std::vector<Bitmap> distance_bits_;  // Bitmap i holds bit i of each win's distance minus one.
  std::array<SideProgress, 2> sides_{SideProgress(layout_), SideProgress(layout_)};
  int ply_ = 0;
  std::array<int, 2> longest_{};
  Sticks longest_example_{};
};

}  // namespace

std::string generate_table(const TableRules& rules, const TableKey& key,
                           const TableLookup& solved) {
  return Generator(rules, key, solved).run();
}

std::size_t bytes_to_generate(const TableRules& rules, std::size_t chunks) {
  // Six bitmaps hold results, the compressed blocks take as much as three, and distances the rest.
  const std::size_t bitmaps =
      9 + std::min(9, static_cast<int>(std::bit_width(rules.quiet_limit - 1U)));
  return bitmaps * chunks * sizeof(Chunk);
}

}  // namespace pitlab::internal::choko
