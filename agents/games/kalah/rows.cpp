#include <pitlab/agents/games/kalah/rows.hpp>

namespace pitlab::internal {
namespace {

using RowsByLevel = std::vector<std::vector<std::uint64_t>>;

// Shares `seeds` among the holes from `column` on, in every way.
void share_out(int holes, int column, int seeds, std::uint64_t row, int level, RowsByLevel& rows) {
  const int steps = holes - 1 - column;
  for (int here = steps == 0 ? seeds : 0; here <= seeds; ++here) {
    const std::uint64_t filled = row | static_cast<std::uint64_t>(here) << 8 * column;
    if (steps == 0) {
      rows[level].push_back(filled);
    } else {
      share_out(holes, column + 1, seeds - here, filled, level + here * steps, rows);
    }
  }
}

RowsByLevel rows_with(int holes, int seeds) {
  RowsByLevel rows((holes - 1) * seeds + 1);
  share_out(holes, 0, seeds, 0, 0, rows);
  return rows;
}

}  // namespace

KalahRowNumbers::KalahRowNumbers(int holes, int seeds)
    : holes_(holes), seeds_(seeds), numbers_(ways_up_to(holes, seeds)), levels_(seeds + 1) {
  for (int column = 0; column < holes; ++column) {
    for (int total = 0; total <= seeds; ++total) {
      terms_[column][total] = static_cast<std::uint32_t>(ways_up_to(column + 1, total - 1));
    }
  }
  std::uint32_t next = 0;
  for (int total = 0; total <= seeds; ++total) {
    for (const auto& level : rows_with(holes, total)) {
      const std::uint32_t begin = next;
      for (const std::uint64_t row : level) numbers_[rank(row)] = next++;
      levels_[total].push_back({begin, next});
    }
  }
}

std::vector<std::uint64_t> KalahRowNumbers::list() const {
  std::vector<std::uint64_t> rows;
  rows.reserve(numbers_.size());
  for (int total = 0; total <= seeds_; ++total) {
    for (const auto& level : rows_with(holes_, total)) {
      rows.insert(rows.end(), level.begin(), level.end());
    }
  }
  return rows;
}

}  // namespace pitlab::internal
