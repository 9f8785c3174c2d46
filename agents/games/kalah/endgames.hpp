// Internal. Kalah's endgame table. For every position with few seeds outside the stores, it holds
// the mover's "gain": the seeds that the mover will add to the store, less those the opponent will.
#pragma once

#include <pitlab/agents/solvers/combinations.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/games/kalah/kalah.hpp>

namespace pitlab::internal {

// A Kalah position without its stores. `mine` is the mover's row, with a byte for each hole.
struct KalahRows {
  std::uint64_t mine;
  std::uint64_t theirs;

  static KalahRows from_state(const Kalah::State& state) {
    return {state.mine & Kalah::kHoleBytes, state.theirs & Kalah::kHoleBytes};
  }

  [[nodiscard]] int seeds() const { return sum_of_six_bytes(mine + theirs); }
};

// The result of one move.
struct KalahTransition {
  KalahRows next;  // From the point of view of whoever moves next.
  int gain;        // The mover's gain. If the game is over, it includes the seeds left in the rows.
  bool extra_turn;
  bool over;  // Whether the move ends the game.

  // The mover's total gain, if whoever moves next gains `later`.
  [[nodiscard]] int total_gain(int later) const { return gain + (extra_turn ? later : -later); }

  static KalahTransition play(const Kalah& rules, KalahRows rows, int column) {
    const bool extra_turn = rules.sow(rows.mine, rows.theirs, column);
    int gain = byte_at(rows.mine, Kalah::kStoreByte);
    rows.mine &= Kalah::kHoleBytes;
    const bool over = rows.mine == 0 || rows.theirs == 0;
    if (over) gain += sum_of_six_bytes(rows.mine) - sum_of_six_bytes(rows.theirs);
    rows = {branchless_select(extra_turn, rows.mine, rows.theirs),
            branchless_select(extra_turn, rows.theirs, rows.mine)};
    return {rows, gain, extra_turn, over};
  }
};

// Indexes one player's rows by their number of seeds, then by "level": the sum of every seed's
// distance from the last hole. A move that adds nothing to the store lowers the mover's level.
class KalahRowIndex {
 public:
  static constexpr int kMaxSeeds = 40;

  struct Range {
    std::uint32_t begin;
    std::uint32_t end;
  };

  KalahRowIndex(int holes, int seeds);

  [[nodiscard]] std::uint32_t index(std::uint64_t row) const { return indices_[rank(row)]; }
  // Returns every row, in order of index.
  [[nodiscard]] std::vector<std::uint64_t> all_rows() const;
  // Returns the range of indices of each level of rows with `seeds` seeds, lowest level first.
  [[nodiscard]] const std::vector<Range>& levels(int seeds) const { return levels_[seeds]; }

 private:
  // Multiplying by kLowBitOfSixBytes gives the running totals that rank_terms needs.
  [[nodiscard]] std::uint32_t rank(std::uint64_t row) const {
    const std::uint64_t totals = row * kLowBitOfSixBytes;
    std::uint32_t sum = 0;
    for (int column = 0; column < 6; ++column) sum += terms_[column][byte_at(totals, column)];
    return sum;
  }

  int holes_;
  std::array<std::array<std::uint32_t, kMaxSeeds + 1>, 6> terms_;
  std::vector<std::uint32_t> indices_;  // Indexed by rank.
  std::vector<std::vector<Range>> levels_;
};

class KalahEndgames {
 public:
  // The memory that the table, at one byte a position, and its index need.
  static std::size_t bytes(int holes, int seeds) {
    return ways_up_to(2 * holes, seeds) +
           ways_up_to(holes, seeds) * (sizeof(std::uint32_t) + sizeof(std::size_t));
  }

  KalahEndgames(const Kalah& rules, int seeds);

  [[nodiscard]] int seeds() const { return seeds_; }
  // Points to the mover's gain. If a row is empty, the other row's seeds go to their owner.
  [[nodiscard]] const std::int8_t* entry(KalahRows rows) const {
    return reinterpret_cast<const std::int8_t*>(table_->data()) + index(rows);
  }

 private:
  class Builder;

  // The table has a "slice" for each row of the opponent, with an entry for each row of the mover.
  [[nodiscard]] std::size_t index(KalahRows rows) const {
    return slice_starts_[row_index_.index(rows.theirs)] + row_index_.index(rows.mine);
  }

  int seeds_;
  KalahRowIndex row_index_;
  std::vector<std::size_t> slice_starts_;  // Indexed by the opponent's row.
  std::shared_ptr<const TableBytes> table_;
};

}  // namespace pitlab::internal
