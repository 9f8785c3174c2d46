// Internal. Step 2 of MCTS, expansion. The textbook adds one child in an iteration. Here that takes
// two calls: `allocate_children` reserves all of a node's children, so that they are adjacent, and
// `initialise` computes a child's position when the search first visits that child.
#pragma once

#include <pitlab/agents/endgames.hpp>
#include <pitlab/agents/search/mcts/simulation.hpp>

namespace pitlab::internal {

template <Rules R, EndgamesFor<R> Endgames>
class Expansion {
 public:
  Expansion(const R& rules, MctsTree<typename R::State>& tree, const MctsSettings& settings,
            const Simulation<R>& simulation, Endgames& endgames)
      : rules_(rules),
        tree_(tree),
        settings_(settings),
        simulation_(simulation),
        endgames_(endgames) {}

  // Does nothing if the node has children. Returns false if the tree has no room for them.
  bool allocate_children(NodeId id) {
    if (tree_[id].child_count > 0) return true;
    const MoveList moves = legal_moves_of(rules_, tree_.data(id).state);
    if (!tree_.add_children(id, moves)) return false;
    if (settings_.uses_policy && is_player(tree_[id].mover)) {
      auto& data = tree_.data(id);
      data.first_player_value =
          simulation_.evaluate_with_priors(data.state, moves, &tree_.prior(tree_[id].first_child));
    }
    // A minimax value needs the evaluation of every child, visited or not.
    if (settings_.implicit_minimax()) {
      for (int i = 0; i < moves.size(); ++i) initialise(id, tree_[id].first_child + i);
    }
    return true;
  }

  // Computes a child's position. The child is proven if the game is over or the tables solve it.
  void initialise(NodeId parent, NodeId child) {
    MctsNode& node = tree_[child];
    auto& data = tree_.data(child);
    data = {tree_.data(parent).state};
    rules_.play(data.state, node.move);
    node.mover = rules_.mover(data.state);
    if (node.mover == Mover::kNobody) {
      node.proven = true;
      data.first_player_value = simulation_.margin_to_reward(final_margin(rules_, data.state));
    } else if (const auto verdict = endgames_.probe(data.state)) {
      node.proven = true;
      data.first_player_value = simulation_.margin_to_reward(sign_of(node.mover) * verdict->margin);
    } else if (settings_.implicit_minimax()) {
      data.first_player_value = simulation_.evaluated_reward_after_chance(data.state);
    }
  }

 private:
  const R& rules_;
  MctsTree<typename R::State>& tree_;
  const MctsSettings& settings_;
  const Simulation<R>& simulation_;
  Endgames& endgames_;
};

}  // namespace pitlab::internal
