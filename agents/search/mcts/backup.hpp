// Internal. Step 4 of MCTS, backup: carrying a leaf's result to the nodes above it.
#pragma once

#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

namespace pitlab::internal {

// The textbook's backup. Each node of the path gets the reward of the player who chose that node.
// `chooser` is that player for the first node.
template <class State>
void back_up_reward(MctsTree<State>& tree, const NodePath& path, Mover chooser, int new_visits,
                    float first_player_reward) {
  for (const NodeId id : path) {
    tree[id].update(new_visits, reward_for(chooser, first_player_reward));
    chooser = tree[id].mover;
  }
}

// Call this once the node has the rewards whose squares these are.
template <class State>
void add_squares(MctsTree<State>& tree, NodeId id, Mover chooser, double squares) {
  const MctsNode& node = tree[id];
  RewardSpread& spread = tree.spread(id);
  spread.total_square += squares;
  const double inverse = 1.0 / node.visits;
  const double mean = node.total_reward * inverse;
  // Rounding could make it slightly negative, and a rule may take its square root.
  spread.variance = static_cast<float>(std::max(spread.total_square * inverse - mean * mean, 0.0));
  spread.movers_mean = reward_for(node.mover, reward_for(chooser, node.mean_reward));
}

// This follows back_up_reward.
template <class State>
[[gnu::noinline]] void back_up_spread(MctsTree<State>& tree, const NodePath& path, Mover chooser,
                                      float first_player_reward) {
  for (const NodeId id : path) {
    const double reward = reward_for(chooser, first_player_reward);
    add_squares(tree, id, chooser, reward * reward);
    chooser = tree[id].mover;
  }
}

// Backs up at once the rewards by which `grown`, a copy of the path's last node, has gone beyond
// that node. The copy then takes the node's place.
template <class State>
void back_up_copy(MctsTree<State>& tree, const NodePath& path, NodeId grown) {
  const NodeId last = path.back();
  const auto visits = static_cast<int>(tree[grown].visits - tree[last].visits);
  const double total = tree[grown].total_reward - tree[last].total_reward;
  const double squares =
      tree.has_spreads() ? tree.spread(grown).total_square - tree.spread(last).total_square : 0;
  const bool are_first_players = tree[path[path.size() - 2]].mover == Mover::kFirst;
  Mover chooser = tree[kRootNode].mover;
  for (const NodeId id : std::span(path).first(path.size() - 1)) {
    const bool same_side = (chooser == Mover::kFirst) == are_first_players;
    tree[id].update(visits, same_side ? total : visits - total);
    if (tree.has_spreads())
      add_squares(tree, id, chooser, same_side ? squares : visits - 2 * total + squares);
    chooser = tree[id].mover;
  }
  tree.copy_node(grown, last);
}

// Recomputes one node's minimax value from its children's. Under MCTS-Solver (Winands, Björnsson
// and Saito 2008), the node is proven if one child is a proven win, or if all are proven.
template <class State>
void update_minimax(MctsTree<State>& tree, NodeId parent, const MctsSettings& settings) {
  MctsNode& node = tree[parent];
  float best_value = 0;
  bool all_proven = true;
  bool has_proven_win = false;
  for (NodeId child = node.first_child; child < node.children_end(); ++child) {
    const bool proven = tree[child].proven;
    all_proven = all_proven && proven;
    if (!proven && !settings.implicit_minimax()) continue;  // The child has no minimax value.
    const float value = tree.value_for(node.mover, child);
    best_value = std::max(best_value, value);
    has_proven_win = has_proven_win || (proven && value >= 1);
  }
  node.proven = settings.solver && (has_proven_win || all_proven);
  // PUCT needs the value that came with a node's priors for as long as the node is unproven.
  if (node.proven || settings.implicit_minimax() || !settings.has_priors())
    tree.set_value_for(node.mover, parent, best_value);
}

// The same for a chance node. Its outcomes are sampled with their true odds, so its value is their
// mean by visits. It is proven only if the outcome makes no difference.
template <class State>
void update_expectation(MctsTree<State>& tree, NodeId parent, const MctsSettings& settings) {
  MctsNode& node = tree[parent];
  const auto value_of = [&](NodeId id) { return tree.data(id).first_player_value; };
  bool all_alike = settings.solver;
  double total = 0;
  double visits = 0;
  for (NodeId child = node.first_child; child < node.children_end(); ++child) {
    all_alike = all_alike && tree[child].proven && value_of(child) == value_of(node.first_child);
    if (tree[child].visits == 0) continue;
    total += static_cast<double>(value_of(child)) * tree[child].visits;
    visits += tree[child].visits;
  }
  node.proven = all_alike;
  tree.data(parent).first_player_value =
      all_alike ? value_of(node.first_child) : static_cast<float>(total / visits);
}

// Backs up proofs as far as they reach, and implicit minimax values all the way to the root.
template <Rules R>
void back_up_minimax(MctsTree<typename R::State>& tree, const NodePath& path,
                     const MctsSettings& settings) {
  for (std::size_t depth = path.size() - 1; depth > 0; --depth) {
    if (!settings.implicit_minimax() && !tree[path[depth]].proven) return;
    if (is_chance<R>(tree[path[depth - 1]].mover)) {
      update_expectation(tree, path[depth - 1], settings);
    } else {
      update_minimax(tree, path[depth - 1], settings);
    }
  }
}

}  // namespace pitlab::internal
