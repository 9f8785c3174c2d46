#include <pitlab/agents/games/jimafesosh/round_tables.hpp>
#include <pitlab/agents/search/moves.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace pitlab::internal {

using jimafesosh::kHoles;

// Solves the boards with `counters` counters for two sides: a mover who owns `owned` holes, and a
// mover who owns the rest. The nodes are all the boards of one side, then those of the other.
// Captures lead to boards that are already solved. Quiet moves can cycle, so value iteration finds
// the gains with one turn left before the quiet limit, then two, until no gain changes.
class RoundTables::Builder {
 public:
  Builder(const jimafesosh::Round& rules, Ending* endings, std::size_t boards, int owned,
          int counters)
      : rules_(rules),
        counters_(counters),
        first_rank_(static_cast<std::uint32_t>(ways_up_to(kHoles, counters - 1))),
        nodes_per_side_(static_cast<std::uint32_t>(ways_up_to(kHoles, counters)) - first_rank_),
        owned_{owned, kHoles - owned},
        endings_{endings + (owned - 1) * boards, endings + (kHoles - 1 - owned) * boards} {}

  void build() {
    const int sides = owned_[0] == owned_[1] ? 1 : 2;
    for (int side = 0; side < sides; ++side) add_nodes(side, (side + 1) % sides, {}, kHoles - 1);
    std::vector<std::int8_t> gains(exit_gains_.size());
    std::vector<std::int8_t> previous(exit_gains_.size());
    for (int turns = 1; turns <= rules_.quiet_limit(); ++turns) {
      gains = exit_gains_;
      for (const auto& [from, to] : quiet_moves_)
        gains[from] = std::max(gains[from], static_cast<std::int8_t>(-previous[to]));
      if (gains == previous) break;
      for (std::size_t node = 0; node < gains.size(); ++node) {
        if (gains[node] == previous[node]) continue;
        endings_[node / nodes_per_side_][first_rank_ + node % nodes_per_side_] = {
            gains[node], static_cast<std::uint16_t>(turns)};
      }
      previous.swap(gains);
    }
  }

 private:
  // Adds a node for each way to fill `hole` and the holes before it, in order of rank.
  void add_nodes(int side, int other, jimafesosh::Rows rows, int hole) {
    const int unplaced = counters_ - sum_of_six_bytes(rows[0] + rows[1]);
    if (hole == 0) return add_node(side, other, {rows[0] | unplaced, rows[1]});
    for (int count = unplaced; count >= 0; --count) {
      jimafesosh::Rows filled = rows;
      filled[hole / 6] |= static_cast<std::uint64_t>(count) << 8 * (hole % 6);
      add_nodes(side, other, filled, hole - 1);
    }
  }

  void add_node(int side, int other, const jimafesosh::Rows& rows) {
    const jimafesosh::RoundState state{.rows = rows,
                                       .counters_left = static_cast<std::uint8_t>(counters_),
                                       .owned = static_cast<std::uint8_t>(owned_[side])};
    int best = -jimafesosh::kCounters;
    for (const Move move : legal_moves_of(rules_, state)) {
      const jimafesosh::RoundState next = state_after(rules_, state, move);
      if (next.mover == Mover::kNobody) {
        best = std::max<int>(best, next.margin);
      } else if (next.counters_left < counters_) {
        best = std::max(best,
                        next.margin - endings_[other][board_rank(next.rows, /*first_row=*/1)].gain);
      } else {
        quiet_moves_.emplace_back(
            exit_gains_.size(),
            other * nodes_per_side_ + board_rank(next.rows, /*first_row=*/1) - first_rank_);
      }
    }
    exit_gains_.push_back(static_cast<std::int8_t>(best));
  }

  const jimafesosh::Round& rules_;
  int counters_;
  std::uint32_t first_rank_;  // The rank of the first board with `counters_` counters.
  std::uint32_t nodes_per_side_;
  std::array<int, 2> owned_;
  std::array<Ending*, 2> endings_;
  std::vector<std::int8_t> exit_gains_;  // Each node's best gain by a capture or a final move.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> quiet_moves_;  // From node, to node.
};

RoundTables::RoundTables(const jimafesosh::Round& rules, int counters)
    : counters_(counters),
      quiet_limit_(rules.quiet_limit()),
      board_count_(ways_up_to(kHoles, counters)) {
  if (counters < 2) return;  // A round ends when fewer than two counters are left.
  const std::string name = fmt::format("jimafesosh-upto{}-quiet{}{}{}", counters, quiet_limit_,
                                       rules.last_counter_by_hole() ? "-hole" : "",
                                       rules.endless_is_illegal() ? "-illegal" : "");
  table_ = cached_table(name, (kHoles - 1) * board_count_ * sizeof(Ending), [&](TableBytes& bytes) {
    constexpr std::int64_t kDivisions = kHoles / 2;  // 1 hole against 11, up to 6 against 6.
    Progress progress("Jimafesosh endings", "blocks", kDivisions * (counters - 1));
    auto* const endings = reinterpret_cast<Ending*>(bytes.data());
    for (int left = 2; left <= counters; ++left) {
      const auto build = [&](std::int64_t division) {
        Builder(rules, endings, board_count_, 1 + static_cast<int>(division), left).build();
      };
      parallel_for(kDivisions, build, progress, kDivisions * (left - 2));
    }
  });
  endings_ = reinterpret_cast<const Ending*>(table_->data());
}

}  // namespace pitlab::internal
