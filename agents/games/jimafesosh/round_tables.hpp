// Internal. The solved endings of a Jimafesosh round, for every division of the holes.
//
// A table gives what the mover gains in the rest of the round, and the turns that the gainer needs
// to force it before the next capture. The gain is exact if the quiet limit leaves him those turns.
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

  [[nodiscard]] bool covers(const jimafesosh::RoundState& state) const {
    return state.left <= counters_;
  }

  // For a position that is covered and not finished.
  [[nodiscard]] std::optional<Ending> probe(const jimafesosh::RoundState& state) const {
    // Half a turn of the board makes the second player the first.
    const int seat = seat_of(state.mover);
    const int owned = seat == 0 ? state.owned : jimafesosh::kHoles - state.owned;
    const Ending ending = endings_[(owned - 1) * boards_ + number_of(state.rows, seat)];
    if (state.quiet + ending.turns > quiet_limit_) return {};
    return ending;
  }

 private:
  class Builder;

  // The running totals of the holes rise, so they are a combination, and this is its rank. Boards
  // with fewer counters come first.
  static std::uint32_t number_of(const jimafesosh::Rows& rows, int first_row) {
    static constexpr auto kTerms = [] {
      std::array<std::array<std::uint32_t, kMaxCounters + 1>, jimafesosh::kHoles> terms{};
      for (int hole = 0; hole < jimafesosh::kHoles; ++hole) {
        for (int total = 0; total <= kMaxCounters; ++total)
          terms[hole][total] = static_cast<std::uint32_t>(ways_up_to(hole + 1, total - 1));
      }
      return terms;
    }();
    const std::uint64_t near = rows[first_row] * kLowBitOfSixBytes;
    const std::uint64_t far = (rows[1 - first_row] + byte_at(near, 5)) * kLowBitOfSixBytes;
    std::uint32_t number = 0;
    for (int column = 0; column < 6; ++column)
      number += kTerms[column][byte_at(near, column)] + kTerms[6 + column][byte_at(far, column)];
    return number;
  }

  int counters_;
  int quiet_limit_;
  std::size_t boards_;
  std::shared_ptr<const TableBytes> table_;
  const Ending* endings_ = nullptr;  // By the first player's holes, then by board. He is to move.
};

}  // namespace pitlab::internal
