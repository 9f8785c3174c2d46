// Internal. Step 4 of MCTS, backup: carrying a leaf's result to the nodes above it.
#pragma once

#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

namespace pitlab::internal {

// The textbook's backup. Each node of the path gets the reward of the player who chose that node.
template <class State>
void back_up_reward(MctsTree<State>& tree, const NodePath& path, std::uint32_t new_visits,
                    float first_player_reward) {
  Mover chooser = tree[kRootNode].mover;
  for (const NodeId id : path) {
    tree[id].update(new_visits, reward_for(chooser, first_player_reward));
    chooser = tree[id].mover;
  }
}

// This follows back_up_reward.
template <class State>
[[gnu::noinline]] void back_up_spread(MctsTree<State>& tree, const NodePath& path,
                                      float first_player_reward) {
  Mover chooser = tree[kRootNode].mover;
  for (const NodeId id : path) {
    const double reward = reward_for(chooser, first_player_reward);
    const MctsNode& node = tree[id];
    RewardSpread& spread = tree.spread(id);
    spread.total_square += reward * reward;
    const double inverse = 1.0 / node.visits;
    const double mean = node.total_reward * inverse;
    // Rounding could make it slightly negative, and a rule may take its square root.
    spread.variance =
        static_cast<float>(std::max(spread.total_square * inverse - mean * mean, 0.0));
    spread.movers_mean = reward_for(node.mover, reward_for(chooser, node.mean_reward));
    chooser = node.mover;
  }
}

// Virtual loss counts a visit whose reward is not known yet as a loss, which steers the batch's
// other descents elsewhere. The reward is backed up later, with no new visit.
template <class State>
void add_virtual_loss(MctsTree<State>& tree, const NodePath& path) {
  for (const NodeId id : path) tree[id].update(/*new_visits=*/1, /*reward=*/0);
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
  // PUCT needs the Evaluator's value of a node for as long as the node is unproven.
  if (node.proven || !settings.has_evaluator) tree.set_value_for(node.mover, parent, best_value);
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
