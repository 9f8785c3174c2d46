// Internal. Statistics that credit a playout's reward to every move in it. GRAVE keeps a table of
// them at each of many nodes, as its all-moves-as-first (AMAF) values. MAST keeps just one.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>

#include <memory>
#include <span>

namespace pitlab::internal {

// A move together with the player who makes it, whose seat is the lowest bit.
using PlayerMove = std::uint32_t;

constexpr PlayerMove player_move(Move move, Mover mover) { return 2U * move + seat_of(mover); }

template <int kMoveCodes>
struct MoveStatistics {
  struct Entry {
    float count;
    float total_reward;          // For the player who makes the move.
    std::uint32_t last_playout;  // The value of `playouts` when the move was last counted.
  };

  std::array<Entry, 2UL * kMoveCodes> entries;
  std::uint32_t playouts;

  // Adds one playout. A move that the playout repeated counts once.
  void update(std::span<const PlayerMove> moves, float first_player_reward) {
    ++playouts;
    for (const PlayerMove move : moves) {
      Entry& entry = entries[move];
      if (entry.last_playout == playouts) continue;
      const float reward = reward_for(static_cast<Mover>(move & 1), first_player_reward);
      entry = {entry.count + 1, entry.total_reward + reward, playouts};
    }
  }

  // A move that has never been made looks like a win, so that it gets tried.
  [[nodiscard]] float mean_reward(PlayerMove move) const {
    const Entry& entry = entries[move];
    return entry.count > 0 ? entry.total_reward / entry.count : 1;
  }
};

// The AMAF tables of GRAVE (Cazenave 2015). Selection at a node uses the table of its reference
// node: the nearest node on the path from the root whose table has enough playouts.
template <Rules R>
class GraveTables {
 public:
  using Table = MoveStatistics<R::kMoveCodes>;

  // A node gets a table at `threshold` visits, and is a reference node after as many more.
  GraveTables(MctsTree<typename R::State>& tree, std::size_t max_tables, std::uint32_t threshold)
      : tree_(tree), max_tables_(max_tables), threshold_(threshold) {}

  void clear() { used_ = 0; }

  // The table to select with at node `id`, given the one that was used at its parent.
  const Table* reference_table(NodeId id, const Table* parents_table) {
    std::uint32_t& number = tree_.data(id).amaf_table;
    const bool is_root = id == kRootNode;
    if (number == 0 && used_ < max_tables_ && (is_root || tree_[id].visits >= threshold_)) {
      if (used_ == tables_.size()) tables_.push_back(std::make_unique<Table>());
      *tables_[used_] = {};
      ++used_;
      number = used_;
    }
    const bool is_reference =
        number != 0 && (is_root || tables_[number - 1]->playouts >= threshold_);
    return is_reference ? tables_[number - 1].get() : parents_table;
  }

  // Credits the reward, at each node of the path that has a table, to the moves made after it.
  // `moves` are those of the path, and then those of the playout.
  void update(const NodePath& path, std::span<const PlayerMove> moves, float first_player_reward) {
    for (std::size_t depth = 0; depth + 1 < path.size(); ++depth) {
      const std::uint32_t number = tree_.data(path[depth]).amaf_table;
      if (number != 0) tables_[number - 1]->update(moves.subspan(depth), first_player_reward);
    }
  }

 private:
  MctsTree<typename R::State>& tree_;
  std::size_t max_tables_;
  std::vector<std::unique_ptr<Table>> tables_;  // Table number n, from 1, is at index n - 1.
  std::uint32_t threshold_;
  std::uint32_t used_ = 0;
};

}  // namespace pitlab::internal
