#include <pitlab/agents/games/kalah/endgames.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace pitlab::internal {

// Solves one row of the mover against many of the opponent's at a time. What a move does to the
// mover's row is then worked out once, and most of the positions that follow are in one line.
class KalahEndgames::Builder {
  using Range = KalahRowNumbers::Range;

 public:
  Builder(const Kalah& rules, const KalahEndgames& layout, TableBytes& table)
      : rules_(rules),
        layout_(layout),
        rows_(layout.rows_.list()),
        gains_(reinterpret_cast<std::int8_t*>(table.data())) {
    for (int column = 0; column < rules.holes(); ++column) {
      const std::uint64_t spill = kLowBitOfSixBytes >> 8 * (5 - column);
      for (const std::uint64_t row : rows_) {
        cleared_[column].push_back(number(row & ~(std::uint64_t{0xff} << 8 * column)));
        held_[column].push_back(static_cast<std::int8_t>(byte_at(row, column)));
        if (sum_of_six_bytes(row + spill) <= layout.seeds_) {
          sown_[column].push_back(number(row + spill));
        }
      }
    }
  }

  void build() const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const int seeds = sum_of_six_bytes(rows_[row]);
      gains_[layout_.lines_[0] + row] = static_cast<std::int8_t>(seeds);
      gains_[layout_.lines_[row]] = static_cast<std::int8_t>(-seeds);
    }
    const std::int64_t most = layout_.seeds_;
    Progress progress("Kalah endgames", "blocks", most * most / 4);
    std::int64_t done = 0;
    for (int total = 2; total <= most; done += total / 2, ++total) {
      const auto solve_block = [&](std::int64_t index) {
        const int fewer = total / 2 - static_cast<int>(index);
        solve_split(total - fewer, fewer);
      };
      parallel_for(total / 2, solve_block, progress, done);
    }
  }

 private:
  [[nodiscard]] std::uint32_t number(std::uint64_t row) const {
    return layout_.rows_.number(row & Kalah::kHoleBytes);
  }
  [[nodiscard]] const std::int8_t* line(std::uint64_t waiting_row) const {
    return gains_ + layout_.lines_[number(waiting_row)];
  }

  // Every position whose rows hold these seeds, with either to move. A move leads to fewer seeds
  // or to a lower level, so in this order the positions that follow are always solved.
  void solve_split(int more, int fewer) const {
    std::vector<std::int8_t> best;
    const std::vector<Range>& others = layout_.rows_.levels(fewer);
    for (const Range level : layout_.rows_.levels(more)) {
      const std::uint32_t first = others.front().begin;
      solve_tile(level, {first, std::min(others.back().end, level.begin)}, best);
      solve_tile({first, std::min(others.back().end, level.end)}, level, best);
    }
  }

  void solve_tile(Range movers, Range waiting, std::vector<std::int8_t>& scratch) const {
    const std::size_t count = waiting.end - waiting.begin;
    scratch.resize(std::max(scratch.size(), count));
    std::int8_t* const best = scratch.data();
    std::int8_t* const gains = gains_;
    const std::size_t* const lines = &layout_.lines_[waiting.begin];
    for (std::uint32_t mover = movers.begin; mover < movers.end; ++mover) {
      std::fill_n(best, count, -Kalah::kMaxSeeds);
      for_each_bit(nonzero_bytes(rows_[mover]), [&](int bit) {
        try_move(rows_[mover], bit / 8, waiting, {best, count});
      });
      for (std::size_t i = 0; i < count; ++i) gains[lines[i] + mover] = best[i];
    }
  }

  // Raises `best` to what the move gains against each of the waiting rows.
  void try_move(std::uint64_t mine, int column, Range waiting, std::span<std::int8_t> best) const {
    const auto raise = [best, waiting](auto gain_against) {
      for (std::size_t row = waiting.begin; row < waiting.end; ++row) {
        std::int8_t& so_far = best[row - waiting.begin];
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
    if (last > 2 * holes) {  // Round the board, which is rare.
      raise([&](std::size_t row) {
        const KalahStep step = KalahStep::from(rules_, {mine, rows_[row]}, column);
        const int later = step.over ? 0 : gains_[layout_.index(step.next)];
        return step.gain + (step.again ? later : -later);
      });
    } else if (last > holes) {
      raise([next = line(after_move(0)), sown = sown_[last - holes - 1].data()](std::size_t row) {
        return 1 - next[sown[row]];
      });
    } else if (last == holes) {
      raise([next = gains_ + number(after_move(0)),
             lines = layout_.lines_.data()](std::size_t row) { return 1 + next[lines[row]]; });
    } else if (byte_at(mine, last) != 0) {
      raise([next = line(after_move(0))](std::size_t row) { return -next[row]; });
    } else {
      // By whether the facing hole has seeds: the line that follows, and the mover's seeds banked.
      const std::uint64_t facing_none = after_move(0);
      const std::array next{line(facing_none), line(after_move(kLowBitOfSixBytes))};
      const std::array banked{byte_at(facing_none, Kalah::kStoreByte), 1};
      const int facing = holes - 1 - last;
      raise([&, held = held_[facing].data(), cleared = cleared_[facing].data()](std::size_t row) {
        const std::size_t some = held[row] != 0 ? 1 : 0;
        return banked[some] + held[row] - next[some][cleared[row]];
      });
    }
  }

  const Kalah& rules_;
  const KalahEndgames& layout_;
  std::vector<std::uint64_t> rows_;
  // By column, then by row: the hole's seeds, the row without them, and the row with a seed more
  // in every hole up to that column.
  std::array<std::vector<std::int8_t>, 6> held_;
  std::array<std::vector<std::uint32_t>, 6> cleared_;
  std::array<std::vector<std::uint32_t>, 6> sown_;
  std::int8_t* gains_;
};

std::size_t KalahEndgames::positions(int holes, int seeds) { return ways_up_to(2 * holes, seeds); }

KalahEndgames::KalahEndgames(const Kalah& rules, int seeds)
    : seeds_(seeds), rows_(rules.holes(), seeds) {
  const int holes = rules.holes();
  std::size_t start = 0;
  for (int waiting = 0; waiting <= seeds; ++waiting) {
    const std::size_t length = ways_up_to(holes, seeds - waiting);
    for (; lines_.size() < rows_.levels(waiting).back().end; start += length) {
      lines_.push_back(start);
    }
  }
  table_ = cached_table(
      fmt::format("kalah-{}holes-upto{}{}", holes, seeds, rules.empty_capture() ? "-empty" : ""),
      positions(holes, seeds), [&](TableBytes& table) { Builder(rules, *this, table).build(); });
}

}  // namespace pitlab::internal
