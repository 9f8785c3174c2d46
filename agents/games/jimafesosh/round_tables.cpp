#include <pitlab/agents/games/jimafesosh/round_tables.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace pitlab::internal {

using jimafesosh::kHoles;

// Solves the boards with one number of counters, for a player with some holes and for his opponent.
// Captures lead to boards that are already solved. Quiet moves can go round in circles, so gains
// are worked out with one turn left before the quiet limit, then two, until none changes.
class RoundTables::Builder {
 public:
  Builder(const jimafesosh::Round& rules, Ending* endings, std::size_t boards, int owned,
          int counters)
      : rules_(rules),
        counters_(counters),
        first_(static_cast<std::uint32_t>(ways_up_to(kHoles, counters - 1))),
        size_(static_cast<std::uint32_t>(ways_up_to(kHoles, counters)) - first_),
        owned_{owned, kHoles - owned},
        endings_{endings + (owned - 1) * boards, endings + (kHoles - 1 - owned) * boards} {}

  void build() {
    const int sides = owned_[0] == owned_[1] ? 1 : 2;
    for (int side = 0; side < sides; ++side) list_boards(side, (side + 1) % sides, {}, kHoles - 1);
    std::vector<std::int8_t> gains(exits_.size());
    std::vector<std::int8_t> before(exits_.size());
    for (int turns = 1; turns <= rules_.quiet_limit(); ++turns) {
      improve(before, gains);
      if (gains == before) break;
      for (std::size_t node = 0; node < gains.size(); ++node) {
        if (gains[node] == before[node]) continue;
        endings_[node / size_][first_ + node % size_] = {gains[node],
                                                         static_cast<std::uint16_t>(turns)};
      }
      before.swap(gains);
    }
  }

 private:
  // Fills the holes from the last to the first, which meets the boards in the order of their
  // numbers.
  void list_boards(int side, int other, jimafesosh::Rows rows, int hole) {
    const int spare = counters_ - sum_of_six_bytes(rows[0] + rows[1]);
    for (int here = spare; here >= (hole == 0 ? spare : 0); --here) {
      jimafesosh::Rows filled = rows;
      filled[hole / 6] |= static_cast<std::uint64_t>(here) << 8 * (hole % 6);
      if (hole == 0) {
        list_moves(side, other, filled);
      } else {
        list_boards(side, other, filled, hole - 1);
      }
    }
  }

  void list_moves(int side, int other, const jimafesosh::Rows& rows) {
    const jimafesosh::RoundState state{.rows = rows,
                                       .left = static_cast<std::uint8_t>(counters_),
                                       .owned = static_cast<std::uint8_t>(owned_[side])};
    MoveList moves;
    rules_.legal_moves(state, moves);
    int best = -jimafesosh::kCounters;
    for (const Move move : moves) {
      jimafesosh::RoundState next = state;
      rules_.play(next, move);
      if (next.mover == Mover::kNobody) {
        best = std::max<int>(best, next.margin);
      } else if (next.left < counters_) {
        best = std::max(best, next.margin - endings_[other][number_of(next.rows, 1)].gain);
      } else {
        quiet_moves_.push_back({static_cast<std::uint32_t>(exits_.size()),
                                other * size_ + number_of(next.rows, 1) - first_});
      }
    }
    exits_.push_back(static_cast<std::int8_t>(best));
  }

  // The gains with one turn more to go.
  void improve(const std::vector<std::int8_t>& before, std::vector<std::int8_t>& gains) const {
    gains = exits_;
    for (const auto [from, to] : quiet_moves_)
      gains[from] = std::max(gains[from], static_cast<std::int8_t>(-before[to]));
  }

  // Nodes are the boards of one side, then those of the other.
  struct QuietMove {
    std::uint32_t from;
    std::uint32_t to;
  };

  const jimafesosh::Round& rules_;
  int counters_;
  std::uint32_t first_;
  std::uint32_t size_;
  std::array<int, 2> owned_;
  std::array<Ending*, 2> endings_;
  std::vector<std::int8_t> exits_;  // By node: the most to be had by a capture, or by ending.
  std::vector<QuietMove> quiet_moves_;
};

RoundTables::RoundTables(const jimafesosh::Round& rules, int counters)
    : counters_(counters),
      quiet_limit_(rules.quiet_limit()),
      boards_(ways_up_to(kHoles, counters)) {
  if (counters < 2) return;  // The round is over by then.
  const std::string name = fmt::format("jimafesosh-upto{}-quiet{}{}{}", counters, quiet_limit_,
                                       rules.last_counter_by_hole() ? "-hole" : "",
                                       rules.endless_is_illegal() ? "-illegal" : "");
  table_ = cached_table(name, (kHoles - 1) * boards_ * sizeof(Ending), [&](TableBytes& bytes) {
    constexpr std::int64_t kDivisions = kHoles / 2;
    Progress progress("Jimafesosh endings", "blocks", kDivisions * (counters - 1));
    for (int left = 2; left <= counters; ++left) {
      const auto build = [&](std::int64_t division) {
        Builder(rules, reinterpret_cast<Ending*>(bytes.data()), boards_,
                1 + static_cast<int>(division), left)
            .build();
      };
      parallel_for(kDivisions, build, progress, kDivisions * (left - 2));
    }
  });
  endings_ = reinterpret_cast<const Ending*>(table_->data());
}

}  // namespace pitlab::internal
