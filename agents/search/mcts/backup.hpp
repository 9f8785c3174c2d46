// Internal. Step 4 of MCTS, backup: carrying a leaf's result to the nodes above it.
#pragma once

#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

namespace pitlab::internal {

// Adds the visits, and player 1's reward, to every node of the path.
template <class State>
void back_up_reward(MctsTree<State>& tree, const NodePath& path, std::uint32_t visits,
                    float reward) {
  Mover parents_mover = tree[kRootNode].mover;
  for (const NodeId id : path) {
    tree[id].update(visits, reward_for(parents_mover, reward));
    parents_mover = tree[id].mover;
  }
}

// Counts a visit whose reward is not known yet as a loss, which steers the other descents of a
// batch elsewhere. The reward is backed up later with 0 visits.
template <class State>
void add_virtual_loss(MctsTree<State>& tree, const NodePath& path) {
  for (const NodeId id : path) tree[id].update(1, 0);
}

// Recomputes one node's minimax value from its children's. Under MCTS-Solver (Winands, Björnsson
// and Saito 2008), the node is proven if one child is a proven win, or if all are proven.
template <class State>
void update_minimax(MctsTree<State>& tree, NodeId parent, const MctsSettings& settings) {
  MctsNode& node = tree[parent];
  float best = 0;
  bool all_proven = true;
  bool has_win = false;
  for (NodeId id = node.first_child; id < node.first_child + node.child_count; ++id) {
    const bool proven = tree[id].proven;
    all_proven = all_proven && proven;
    if (!proven && !settings.implicit_minimax()) continue;
    const float value = reward_for(node.mover, tree.data(id).value);
    best = std::max(best, value);
    has_win = has_win || (proven && value >= 1);
  }
  node.proven = settings.solver && (has_win || all_proven);
  // PUCT needs the evaluator's value of a node for as long as the node is unproven.
  if (node.proven || !settings.has_evaluator)
    tree.data(parent).value = reward_for(node.mover, best);
}

// Backs up proofs as far as they reach, and implicit minimax values all the way to the root.
template <class State>
void back_up_minimax(MctsTree<State>& tree, const NodePath& path, const MctsSettings& settings) {
  for (std::size_t depth = path.size() - 1; depth > 0; --depth) {
    if (!settings.implicit_minimax() && !tree[path[depth]].proven) return;
    update_minimax(tree, path[depth - 1], settings);
  }
}

}  // namespace pitlab::internal
