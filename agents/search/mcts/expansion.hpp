// Internal. Step 2 of MCTS, expansion: adding nodes to the tree. A node's children are allocated
// together, but a child's position is computed only when the search first visits it.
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

  // Gives a node its children, unless it has them. Returns false if the tree has no room for them.
  bool expand(NodeId id) {
    if (tree_[id].child_count > 0) return true;
    MoveList moves;
    rules_.legal_moves(tree_.data(id).state, moves);
    if (!tree_.add_children(id, moves)) return false;
    // A minimax value needs the evaluation of every child, visited or not.
    if (settings_.implicit_minimax()) {
      for (int i = 0; i < moves.size(); ++i) initialise(id, tree_[id].first_child + i);
    }
    return true;
  }

  // Computes a child's position. The child is proven if its game is over or is in the endgame
  // tables.
  void initialise(NodeId parent, NodeId child) {
    MctsNode& node = tree_[child];
    auto& data = tree_.data(child);
    data = {tree_.data(parent).state};
    rules_.play(data.state, node.move);
    node.mover = rules_.mover(data.state);
    if (node.mover == Mover::kNobody) {
      node.proven = true;
      data.value = simulation_.reward(final_margin(rules_, data.state));
    } else if (const auto verdict = endgames_.probe(data.state)) {
      node.proven = true;
      data.value = simulation_.reward(sign_of(node.mover) * verdict->margin);
    } else if (settings_.implicit_minimax()) {
      data.value = simulation_.evaluated_reward(data.state);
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
