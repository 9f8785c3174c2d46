// Internal. Endgame tables for a Jimafesosh round, for every division of the holes between players.
//
// An entry gives the mover's net gain in the rest of the round, and the turns before the next
// capture that the gaining player needs to force it. The gain is exact if the quiet limit (the most
// turns allowed without a capture) leaves room for those turns.
#pragma once

#include <pitlab/agents/solvers/combinations.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/games/jimafesosh/round.hpp>

#include <optional>

namespace pitlab::internal {

class RoundTables {
 public:
  static constexpr int kMaxCounters = 14;

  struct Ending {
    std::int16_t gain : 5;
    std::uint16_t turns : 11;
  };

  RoundTables(const jimafesosh::Round& rules, int counters);

  // `state` must be unfinished. Returns nothing if it has too many counters or too few turns left.
  [[nodiscard]] std::optional<Ending> probe(const jimafesosh::RoundState& state) const {
    if (state.counters_left > counters_) return {};
    // The tables have player 1 to move, so the board is rotated by 180 degrees for player 2.
    const int seat = seat_of(state.mover);
    const int owned = seat == 0 ? state.owned : jimafesosh::kHoles - state.owned;
    const Ending ending = endings_[(owned - 1) * board_count_ + board_rank(state.rows, seat)];
    if (state.quiet + ending.turns > quiet_limit_) return {};
    return ending;
  }

 private:
  class Builder;

  // Ranks a board, reading `first_row` first. The multiplications give each hole's running total.
  static std::uint32_t board_rank(const jimafesosh::Rows& rows, int first_row) {
    static constexpr auto kTerms = rank_terms<jimafesosh::kHoles, kMaxCounters>();
    const std::uint64_t near = rows[first_row] * kLowBitOfSixBytes;
    const std::uint64_t far = (rows[1 - first_row] + byte_at(near, 5)) * kLowBitOfSixBytes;
    std::uint32_t rank = 0;
    for (int column = 0; column < 6; ++column)
      rank += kTerms[column][byte_at(near, column)] + kTerms[6 + column][byte_at(far, column)];
    return rank;
  }

  int counters_;
  int quiet_limit_;
  std::size_t board_count_;
  std::shared_ptr<const TableBytes> table_;
  const Ending* endings_ = nullptr;  // Indexed by the mover's number of holes, then board rank.
};

}  // namespace pitlab::internal
