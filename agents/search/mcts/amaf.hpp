// Internal. The all-moves-as-first (AMAF) tables of GRAVE (Cazenave 2015). Selection at a node uses
// the table of its reference node: the nearest on the path from the root that has enough playouts.
#pragma once

#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

#include <mutex>

namespace pitlab::internal {

template <Rules R>
class GraveTables {
 public:
  // A node gets a table at `grave_visits` visits, and is a reference node after as many more.
  GraveTables(const R& rules, MctsTree<typename R::State>& tree, const MctsSettings& settings)
      : tree_(tree),
        move_codes_(traits_of(rules).move_codes),
        max_tables_(settings.amaf_table_count(MoveStatistics::bytes_for(move_codes_))),
        threshold_(settings.grave_visits) {
    if (settings.threads > 1) tables_.reserve(max_tables_);  // So that it never moves.
  }

  void clear() { used_ = 0; }

  // The table to select with at node `id`, given the one that was used at its parent.
  const MoveStatistics* reference_table(NodeId id, const MoveStatistics* parents_table) {
    std::uint32_t& number = tree_.data(id).amaf_table;
    const bool is_root = id == kRootNode;
    if (number == 0 && (is_root || tree_[id].visits >= threshold_) && used_ < max_tables_)
      number = new_table();
    const bool is_reference =
        number != 0 && (is_root || tables_[number - 1]->playouts() >= threshold_);
    return is_reference ? tables_[number - 1].get() : parents_table;
  }

  // Credits the reward, at each node of the path that has a table, to the moves made after it.
  // `moves` are the players' moves on the path, and then those of the playout.
  void update(const NodePath& path, std::span<const PlayerMove> moves, float first_player_reward) {
    for (std::size_t depth = 0; depth + 1 < path.size(); ++depth) {
      if (is_chance<R>(tree_[path[depth]].mover)) continue;
      const std::uint32_t number = tree_.data(path[depth]).amaf_table;
      if (number != 0) tables_[number - 1]->update(moves, first_player_reward);
      moves = moves.subspan(1);
    }
  }

  // Credits playouts that were made below the path's last node to the tables of those above it.
  void add_above(const NodePath& path, const MoveStatistics& playouts) {
    for (const NodeId id : std::span(path).first(path.size() - 1)) {
      if (const std::uint32_t number = tree_.data(id).amaf_table; number != 0)
        tables_[number - 1]->add(playouts);
    }
  }

 private:
  // Returns 0 if there is no room.
  [[gnu::noinline]] std::uint32_t new_table() {
    const std::lock_guard lock(mutex_);
    if (used_ == max_tables_) return 0;
    if (used_ == tables_.size()) tables_.push_back(std::make_unique<MoveStatistics>(move_codes_));
    tables_[used_]->clear();
    return ++used_;
  }

  MctsTree<typename R::State>& tree_;
  int move_codes_;
  std::size_t max_tables_;
  // Table number n, from 1, is at index n - 1.
  std::vector<std::unique_ptr<MoveStatistics>> tables_;
  std::uint32_t threshold_;
  std::atomic<std::uint32_t> used_ = 0;
  std::mutex mutex_;
};

}  // namespace pitlab::internal
