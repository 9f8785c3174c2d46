// Internal. Step 1 of MCTS, selection: which child of a node the search descends to. In the
// formulas, Q is a child's mean reward, n its visits, N its parent's visits and c `exploration`.
#pragma once

#include <pitlab/agents/search/mcts/amaf.hpp>
#include <pitlab/agents/search/mcts/playout_prefetcher.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/mcts/ucb1.hpp>

namespace pitlab::internal {

// UCT (Kocsis and Szepesvári 2006): every child once, in random order, and after that the child
// with the greatest Q + c sqrt(ln N / n). For speed, each choice is made ahead and stored in the
// parent's `next_child`: by `draw_untried_move` while moves are untried, and then by `update`.
template <Rules R>
class UctSelection {
 public:
  UctSelection(const R& rules, MctsTree<typename R::State>& tree, float exploration, bool prefetch)
      : tree_(tree), exploration_term_(exploration), prefetcher_(rules, tree, prefetch) {}

  void new_search() { prefetcher_.new_search(); }

  // If the child has no visits yet, its move is not settled until `draw_untried_move` is called.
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

  // Applies UCB1 at each node of a path whose statistics have just changed. Here the processor can
  // overlap the levels; on the way down, each level would wait for the one above.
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
// minimax value (Lanctot, Winands, Pepels and Sturtevant 2014), or both. An unvisited child is
// scored as if n were 1, with the heuristic value as Q, so it need not be tried first.
template <Rules R>
class HeuristicSelection {
  using AmafTable = MoveStatistics<R::kMoveCodes>;

 public:
  HeuristicSelection(const MctsTree<typename R::State>& tree, const MctsSettings& settings)
      : tree_(tree), settings_(settings), exploration_term_(settings.exploration) {}

  // `amaf` is the table of GRAVE's reference node, or null without GRAVE.
  NodeId select(NodeId parent, const AmafTable* amaf, Rng& rng) const {
    const MctsNode& node = tree_[parent];
    const float c_sqrt_log_n = exploration_term_(node.visits);
    NodeId best = node.first_child;
    float best_score = -1;
    int index = rng.below(node.child_count);  // A random start breaks ties.
    for (int scanned = 0; scanned < node.child_count; ++scanned) {
      index = index + 1 == node.child_count ? 0 : index + 1;
      const NodeId child = node.first_child + index;
      const float score =
          blended_value(child, node.mover, amaf) + c_sqrt_log_n * tree_[child].inverse_sqrt_visits;
      best = score > best_score ? child : best;
      best_score = std::max(score, best_score);
    }
    return best;
  }

 private:
  // GRAVE's (1 - beta) Q + beta AMAF, where beta falls from 1 as the child's own visits grow.
  float grave_value(const MctsNode& child, Mover mover, const AmafTable& amaf) const {
    const PlayerMove move = player_move(child.move, mover);
    const float amaf_n = amaf.entries[move].count;
    const auto n = static_cast<float>(child.visits);
    const float beta = n == 0 ? 1 : amaf_n / (amaf_n + n + settings_.grave_bias * amaf_n * n);
    return child.mean_reward + beta * (amaf.mean_reward(move) - child.mean_reward);
  }

  // Implicit minimax gives (1 - alpha) Q + alpha v, for minimax value v and `minimax_weight` alpha.
  float blended_value(NodeId id, Mover mover, const AmafTable* amaf) const {
    const MctsNode& child = tree_[id];
    if (child.proven) return tree_.value_for(mover, id);
    const float q = amaf != nullptr ? grave_value(child, mover, *amaf) : child.mean_reward;
    if (!settings_.implicit_minimax()) return q;
    const float v = tree_.value_for(mover, id);
    if (child.visits == 0 && amaf == nullptr) return v;
    return q + settings_.minimax_weight * (v - q);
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
  const float unvisited_q = tree.value_for(node.mover, parent);
  const auto score = [&](NodeId id) {
    const MctsNode& child = tree[id];
    return (child.visits > 0 ? child.mean_reward : unvisited_q) +
           c_sqrt_n * tree.prior(id) / static_cast<float>(1 + child.visits);
  };
  NodeId best = node.first_child;
  for (NodeId id = best + 1; id < node.children_end(); ++id)
    best = score(id) > score(best) ? id : best;
  return best;
}

}  // namespace pitlab::internal
