// Internal. What the mover gains from every Kalah position with few seeds outside the stores.
#pragma once

#include <pitlab/agents/games/kalah/rows.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/games/kalah/kalah.hpp>

namespace pitlab::internal {

// A Kalah position without its stores, and one move from it.
struct KalahRows {
  std::uint64_t mine;
  std::uint64_t theirs;

  static KalahRows of(const Kalah::State& state) {
    return {state.mine & Kalah::kHoleBytes, state.theirs & Kalah::kHoleBytes};
  }

  [[nodiscard]] int seeds() const { return sum_of_six_bytes(mine + theirs); }
};

struct KalahStep {
  KalahRows next;  // Seen by whoever moves next.
  int gain;        // For the mover; all that is left, if the game is over.
  bool again;
  bool over;

  static KalahStep from(const Kalah& rules, KalahRows rows, int column) {
    const bool again = rules.sow(rows.mine, rows.theirs, column);
    int gain = byte_at(rows.mine, Kalah::kStoreByte);
    rows.mine &= Kalah::kHoleBytes;
    const bool over = rows.mine == 0 || rows.theirs == 0;
    if (over) gain += sum_of_six_bytes(rows.mine) - sum_of_six_bytes(rows.theirs);
    return {{choose(again, rows.mine, rows.theirs), choose(again, rows.theirs, rows.mine)},
            gain,
            again,
            over};
  }
};

class KalahEndgames {
 public:
  static constexpr int kMostSeeds = KalahRowNumbers::kMostSeeds;

  // The table's size: a byte a position.
  static std::size_t positions(int holes, int seeds);
  // The table and its index.
  static std::size_t bytes(int holes, int seeds) {
    return positions(holes, seeds) +
           ways_up_to(holes, seeds) * (sizeof(std::uint32_t) + sizeof(std::size_t));
  }

  KalahEndgames(const Kalah& rules, int seeds);

  [[nodiscard]] int seeds() const { return seeds_; }
  // Where the position's gain is. With an empty row, that is the other row's seeds, won or lost.
  [[nodiscard]] const std::int8_t* entry(KalahRows rows) const {
    return reinterpret_cast<const std::int8_t*>(table_->data()) + index(rows);
  }

 private:
  class Builder;

  // Each row of the waiting player has a line of the table: every row that the mover can have.
  [[nodiscard]] std::size_t index(KalahRows rows) const {
    return lines_[rows_.number(rows.theirs)] + rows_.number(rows.mine);
  }

  int seeds_;
  KalahRowNumbers rows_;
  std::vector<std::size_t> lines_;  // Where each line starts.
  std::shared_ptr<const TableBytes> table_;
};

}  // namespace pitlab::internal
