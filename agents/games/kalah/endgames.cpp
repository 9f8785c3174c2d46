// Builds Kalah's endgame table. endgames.hpp defines a gain, a row's level and a slice.
#include <pitlab/agents/games/kalah/endgames.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace pitlab::internal {
namespace {

using RowsByLevel = std::vector<std::vector<std::uint64_t>>;

// Adds to `rows` every way to complete `row` with `seeds` seeds in the holes from `column` on.
void complete_row(int holes, int column, int seeds, std::uint64_t row, int level,
                  RowsByLevel& rows) {
  const int holes_to_last = holes - 1 - column;
  if (holes_to_last == 0) return rows[level].push_back(row | std::uint64_t(seeds) << 8 * column);
  for (int count = 0; count <= seeds; ++count) {
    complete_row(holes, column + 1, seeds - count, row | std::uint64_t(count) << 8 * column,
                 level + count * holes_to_last, rows);
  }
}

RowsByLevel rows_with(int holes, int seeds) {
  RowsByLevel rows((holes - 1) * seeds + 1);
  complete_row(holes, 0, seeds, 0, 0, rows);
  return rows;
}

}  // namespace

KalahRowIndex::KalahRowIndex(int holes, int seeds)
    : holes_(holes),
      terms_(rank_terms<6, kMaxSeeds>(holes)),
      indices_(ways_up_to(holes, seeds)),
      levels_(seeds + 1) {
  std::uint32_t next = 0;
  for (int total = 0; total <= seeds; ++total) {
    for (const auto& level : rows_with(holes, total)) {
      const std::uint32_t begin = next;
      for (const std::uint64_t row : level) indices_[rank(row)] = next++;
      levels_[total].push_back({begin, next});
    }
  }
}

std::vector<std::uint64_t> KalahRowIndex::all_rows() const {
  std::vector<std::uint64_t> rows;
  rows.reserve(indices_.size());
  for (int total = 0; total < std::ssize(levels_); ++total) {
    for (const auto& level : rows_with(holes_, total))
      rows.insert(rows.end(), level.begin(), level.end());
  }
  return rows;
}

// Fills the table by retrograde analysis, solving one row of the mover against a range of the
// opponent's rows at a time. A move's effect on the mover's row is then computed once, and most of
// the successor positions lie in one slice of the table.
class KalahEndgames::Builder {
  using Range = KalahRowIndex::Range;

 public:
  Builder(const Kalah& rules, const KalahEndgames& layout, TableBytes& table)
      : rules_(rules),
        layout_(layout),
        rows_(layout.row_index_.all_rows()),
        gains_(reinterpret_cast<std::int8_t*>(table.data())) {
    for (int column = 0; column < rules.holes(); ++column) {
      const std::uint64_t one_each = kLowBitOfSixBytes >> 8 * (5 - column);
      for (const std::uint64_t row : rows_) {
        cleared_[column].push_back(index_of(row & ~(std::uint64_t{0xff} << 8 * column)));
        hole_seeds_[column].push_back(static_cast<std::int8_t>(byte_at(row, column)));
        if (sum_of_six_bytes(row + one_each) <= layout.seeds_)
          sown_[column].push_back(index_of(row + one_each));
      }
    }
  }

  void build() const {
    // Positions with an empty row are over.
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const int seeds = sum_of_six_bytes(rows_[row]);
      gains_[layout_.slice_starts_[0] + row] = static_cast<std::int8_t>(seeds);
      gains_[layout_.slice_starts_[row]] = static_cast<std::int8_t>(-seeds);
    }
    const std::int64_t max_seeds = layout_.seeds_;
    Progress progress("Kalah endgames", "blocks", max_seeds * max_seeds / 4);
    std::int64_t done = 0;
    for (int total = 2; total <= max_seeds; ++total) {
      const auto solve_block = [&](std::int64_t block) {
        const int fewer = total / 2 - static_cast<int>(block);
        solve_split(total - fewer, fewer);
      };
      parallel_for(total / 2, solve_block, progress, done);
      done += total / 2;
    }
  }

 private:
  [[nodiscard]] std::uint32_t index_of(std::uint64_t row) const {
    return layout_.row_index_.index(row & Kalah::kHoleBytes);
  }
  [[nodiscard]] const std::int8_t* slice(std::uint64_t opponent_row) const {
    return gains_ + layout_.slice_starts_[index_of(opponent_row)];
  }

  // Solves the positions with `more` seeds in one row and `fewer` in the other, for either mover.
  // A move leads to fewer seeds or to a lower KalahRowIndex level, which are solved first.
  void solve_split(int more, int fewer) const {
    std::vector<std::int8_t> scratch;
    const std::vector<Range>& others = layout_.row_index_.levels(fewer);
    for (const Range level : layout_.row_index_.levels(more)) {
      const std::uint32_t first = others.front().begin;
      solve_pairs(level, {first, std::min(others.back().end, level.begin)}, scratch);
      solve_pairs({first, std::min(others.back().end, level.end)}, level, scratch);
    }
  }

  // Solves every pairing of a row in `movers` with a row in `opponents`.
  void solve_pairs(Range movers, Range opponents, std::vector<std::int8_t>& scratch) const {
    const std::size_t count = opponents.end - opponents.begin;
    scratch.resize(std::max(scratch.size(), count));
    std::int8_t* const best = scratch.data();
    std::int8_t* const gains = gains_;
    const std::size_t* const slice_starts = &layout_.slice_starts_[opponents.begin];
    for (std::uint32_t mover = movers.begin; mover < movers.end; ++mover) {
      std::fill_n(best, count, -Kalah::kMaxSeeds);
      for_each_bit(nonzero_bytes(rows_[mover]), [&](int bit) {
        try_move(rows_[mover], bit / 8, opponents, {best, count});
      });
      for (std::size_t i = 0; i < count; ++i) gains[slice_starts[i] + mover] = best[i];
    }
  }

  // Raises each element of `best` to the gain of sowing `column` against that row of `opponents`.
  void try_move(std::uint64_t mine, int column, Range opponents,
                std::span<std::int8_t> best) const {
    const auto update_best = [best, opponents](auto gain_against) {
      for (std::size_t row = opponents.begin; row < opponents.end; ++row) {
        std::int8_t& so_far = best[row - opponents.begin];
        so_far = std::max(so_far, static_cast<std::int8_t>(gain_against(row)));
      }
    };
    const auto after_move = [&](std::uint64_t theirs) {
      std::uint64_t row = mine;
      rules_.sow(row, theirs, column);
      return row;
    };
    const int holes = rules_.holes();
    const int last = column + byte_at(mine, column);
    if (last > 2 * holes) {  // The sowing comes round to the mover's row again, which is rare.
      update_best([&](std::size_t row) {
        const KalahTransition transition =
            KalahTransition::play(rules_, {mine, rows_[row]}, column);
        return transition.total_gain(transition.over ? 0 : gains_[layout_.index(transition.next)]);
      });
    } else if (last > holes) {  // The last seed lands in the opponent's row.
      update_best([next = slice(after_move(0)), sown = sown_[last - holes - 1].data()](
                      std::size_t row) { return 1 - next[sown[row]]; });
    } else if (last == holes) {  // The last seed lands in the store, and earns another turn.
      update_best([next = gains_ + index_of(after_move(0)), starts = layout_.slice_starts_.data()](
                      std::size_t row) { return 1 + next[starts[row]]; });
    } else if (byte_at(mine, last) != 0) {  // The last seed lands in the mover's occupied hole.
      update_best([next = slice(after_move(0))](std::size_t row) { return -next[row]; });
    } else {
      // The last seed lands in the mover's empty hole. The successor's slice, and the mover's own
      // seeds that go to the store, depend on whether the facing hole is empty (0) or not (1).
      const std::uint64_t if_facing_empty = after_move(0);
      const std::array next{slice(if_facing_empty), slice(after_move(kLowBitOfSixBytes))};
      const std::array stored{byte_at(if_facing_empty, Kalah::kStoreByte), 1};
      const int facing = holes - 1 - last;
      update_best([&, seeds = hole_seeds_[facing].data(),
                   cleared = cleared_[facing].data()](std::size_t row) {
        const std::size_t occupied = seeds[row] != 0 ? 1 : 0;
        return stored[occupied] + seeds[row] - next[occupied][cleared[row]];
      });
    }
  }

  const Kalah& rules_;
  const KalahEndgames& layout_;
  std::vector<std::uint64_t> rows_;
  // The next three tables are indexed by column, then by row index.
  std::array<std::vector<std::int8_t>, 6> hole_seeds_;  // The seeds in the hole.
  std::array<std::vector<std::uint32_t>, 6> cleared_;   // The row with the hole emptied.
  std::array<std::vector<std::uint32_t>, 6> sown_;      // The row after sowing up to the hole.
  std::int8_t* gains_;
};

KalahEndgames::KalahEndgames(const Kalah& rules, int seeds)
    : seeds_(seeds), row_index_(rules.holes(), seeds) {
  const int holes = rules.holes();
  std::size_t start = 0;
  for (int theirs = 0; theirs <= seeds; ++theirs) {
    const std::size_t length = ways_up_to(holes, seeds - theirs);
    while (slice_starts_.size() < row_index_.levels(theirs).back().end) {
      slice_starts_.push_back(start);
      start += length;
    }
  }
  table_ = cached_table(
      fmt::format("kalah-{}holes-upto{}{}", holes, seeds, rules.empty_capture() ? "-empty" : ""),
      ways_up_to(2 * holes, seeds),
      [&](TableBytes& table) { Builder(rules, *this, table).build(); });
}

}  // namespace pitlab::internal
