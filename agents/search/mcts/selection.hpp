// Internal. Step 1 of MCTS, selection: which child of a node the search descends to. In the
// formulas, Q is a child's mean reward, n its visits, N its parent's visits and c `exploration`.
#pragma once

#include <pitlab/agents/search/mcts/amaf.hpp>
#include <pitlab/agents/search/mcts/playout_prefetcher.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>

#include <algorithm>
#include <bit>

namespace pitlab::internal {

// c sqrt(ln N): the factor of UCB1's exploration term that a node's children share.
class ExplorationTerm {
 public:
  explicit ExplorationTerm(float exploration) : exploration_(exploration) {}

  float operator()(std::uint32_t parent_visits) const {
    return exploration_ *
           (parent_visits < kTableSize ? table_[parent_visits] : sqrt_log(parent_visits));
  }

 private:
  static constexpr std::uint32_t kTableSize = 16384;

  static float sqrt_log(std::uint32_t n) {
    return static_cast<float>(std::sqrt(std::log(std::max(n, 1U))));
  }

  static const float* sqrt_log_table() {
    static const auto kTable = [] {
      std::array<float, kTableSize> table{};
      for (std::uint32_t n = 0; n < kTableSize; ++n) table[n] = sqrt_log(n);
      return table;
    }();
    return kTable.data();
  }

  float exploration_;
  const float* table_ = sqrt_log_table();
};

// The index of the child with the greatest Q + exploration_term / sqrt(n). Ties go to the last.
[[gnu::always_inline]] inline std::uint16_t best_ucb_child(const MctsNode* children, int count,
                                                           float exploration_term) {
  // Children are scored six at a time, repeating the last. A mancala seldom has more than six
  // moves, so their number then causes no mispredicted branch.
  constexpr int kGroup = 6;
  // A score is not negative, so its bits sort as it does. With the child's index in the low bits,
  // one integer maximum finds both.
  std::uint64_t best = 0;
  int first = 0;
  do {
#pragma GCC unroll 6
    for (int i = first; i < first + kGroup; ++i) {
      const auto index = static_cast<std::uint32_t>(std::min(i, count - 1));
      const float score =
          children[index].mean_reward + exploration_term * children[index].inverse_sqrt_visits;
      best = std::max(best, std::uint64_t{std::bit_cast<std::uint32_t>(score)} << 32 | index);
    }
    first += kGroup;
  } while (first < count);
  return static_cast<std::uint16_t>(best);
}

// UCT (Kocsis and Szepesvári 2006): every child once, in random order, and after that the child
// with the greatest Q + c sqrt(ln N / n).
template <Rules R>
class UctSelection {
 public:
  UctSelection(const R& rules, MctsTree<typename R::State>& tree, float exploration, bool prefetch)
      : tree_(tree), exploration_term_(exploration), prefetcher_(rules, tree, prefetch) {}

  void new_search() { prefetcher_.new_search(); }

  // If the child has no visits yet, the caller must call draw_untried_move before using it.
  [[nodiscard]] NodeId select(NodeId parent) const {
    return tree_[parent].first_child + tree_[parent].next_child;
  }

  // Swaps a random untried move into the child that `select` gave. Returns the playout after that
  // move, if it was prefetched.
  PrefetchedPlayout draw_untried_move(NodeId parent, Rng& rng) {
    MctsNode& node = tree_[parent];
    const NodeId child = select(parent);
    const PrefetchedPlayout playout = prefetcher_.take(parent, rng);
    prefetcher_.queue_successors(parent);
    NodeId drawn = child;
    if (playout.ready) {
      while (tree_[drawn].move != playout.move) ++drawn;
    } else {
      drawn += rng.below(node.child_count - node.next_child);
    }
    std::swap(tree_[child].move, tree_[drawn].move);
    if (node.next_child + 1 < node.child_count) ++node.next_child;
    return playout;
  }

  // Computes the next selection at each node of a path whose statistics have just changed. Here
  // the processor can overlap the levels; on the way down, each would wait for the one above.
  void update(const NodePath& path) {
    for (std::size_t depth = 0; depth + 1 < path.size(); ++depth) {
      MctsNode& node = tree_[path[depth]];
      if (!tree_.fully_expanded(node)) continue;
      node.next_child = best_ucb_child(&tree_[node.first_child], node.child_count,
                                       exploration_term_(node.visits));
    }
  }

 private:
  MctsTree<typename R::State>& tree_;
  ExplorationTerm exploration_term_;
  PlayoutPrefetcher<R> prefetcher_;
};

// UCB1 with Q blended with a heuristic value: GRAVE's AMAF mean (Cazenave 2015), the implicit
// minimax value (Lanctot, Winands, Pepels and Sturtevant 2014), or both. An unvisited child has
// that value to go by, so it need not be tried first.
template <Rules R>
class HeuristicSelection {
  using Amaf = AmafTable<R::kMoveCodes>;

 public:
  HeuristicSelection(const MctsTree<typename R::State>& tree, const MctsSettings& settings)
      : tree_(tree), settings_(settings), exploration_term_(settings.exploration) {}

  // `amaf` is the table of GRAVE's reference node, or null without GRAVE.
  NodeId select(NodeId parent, const Amaf* amaf, Rng& rng) const {
    const MctsNode& node = tree_[parent];
    const float exploration_term = exploration_term_(node.visits);
    NodeId best = node.first_child;
    float best_score = -1;
    int index = rng.below(node.child_count);  // A random start breaks ties.
    for (int scanned = 0; scanned < node.child_count; ++scanned) {
      index = index + 1 == node.child_count ? 0 : index + 1;
      const NodeId child = node.first_child + index;
      const float score = blended_value(child, node.mover, amaf) +
                          exploration_term * tree_[child].inverse_sqrt_visits;
      best = score > best_score ? child : best;
      best_score = std::max(score, best_score);
    }
    return best;
  }

 private:
  float blended_value(NodeId id, Mover mover, const Amaf* amaf) const {
    const MctsNode& child = tree_[id];
    if (child.proven) return reward_for(mover, tree_.data(id).value);
    float q = child.mean_reward;
    if (amaf != nullptr) {
      const Action action = action_of(child.move, mover);
      const float amaf_n = amaf->entries[action].count;
      const auto n = static_cast<float>(child.visits);
      const float beta = n == 0 ? 1 : amaf_n / (amaf_n + n + settings_.grave_bias * amaf_n * n);
      q += beta * (amaf->mean_reward(action) - q);
    }
    if (!settings_.implicit_minimax()) return q;
    const float minimax = reward_for(mover, tree_.data(id).value);
    if (child.visits == 0 && amaf == nullptr) return minimax;
    return q + settings_.minimax_weight * (minimax - q);
  }

  const MctsTree<typename R::State>& tree_;
  const MctsSettings& settings_;
  ExplorationTerm exploration_term_;
};

// PUCT, as in AlphaZero: the child with the greatest Q + c P sqrt(N) / (1 + n), where P is its
// prior. An unvisited child takes its parent's value as Q.
template <class State>
NodeId select_by_puct(const MctsTree<State>& tree, NodeId parent, float exploration) {
  const MctsNode& node = tree[parent];
  const float c_sqrt_n = exploration * std::sqrt(static_cast<float>(std::max(node.visits, 1U)));
  const float unvisited_q = reward_for(node.mover, tree.data(parent).value);
  const auto score = [&](NodeId id) {
    const MctsNode& child = tree[id];
    return (child.visits > 0 ? child.mean_reward : unvisited_q) +
           c_sqrt_n * tree.prior(id) / static_cast<float>(1 + child.visits);
  };
  NodeId best = node.first_child;
  for (NodeId id = best + 1; id < node.first_child + node.child_count; ++id)
    best = score(id) > score(best) ? id : best;
  return best;
}

}  // namespace pitlab::internal
