// Internal. Expansion and simulation in one step, as in AlphaZero: a user's Evaluator gives each
// leaf a value, and a prior for each of its moves.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>
#include <pitlab/agents/search/position.hpp>

#include <algorithm>
#include <stdexcept>

namespace pitlab::internal {

template <Rules R>
class LeafEvaluation {
  using State = typename R::State;

 public:
  LeafEvaluation(const R& rules, MctsTree<State>& tree, std::unique_ptr<Evaluator> evaluator,
                 ToWholeState<R> to_whole_state)
      : rules_(rules),
        tree_(tree),
        evaluator_(std::move(evaluator)),
        to_whole_state_(std::move(to_whole_state)) {}

  // Gives each node its value and, while the tree has room, its children with their priors.
  void evaluate(std::span<const NodeId> ids) {
    leaves_.resize(std::max(leaves_.size(), ids.size()));
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const MoveList moves = legal_moves_of(rules_, tree_.data(ids[i]).state);
      leaves_[i].state = to_whole_state_(tree_.data(ids[i]).state);
      leaves_[i].moves.assign(moves.begin(), moves.end());
      leaves_[i].value = 0;
      leaves_[i].priors.assign(moves.size(), 1);
    }
    evaluator_->evaluate(std::span(leaves_).first(ids.size()));
    for (std::size_t i = 0; i < ids.size(); ++i) store(ids[i], leaves_[i]);
  }

 private:
  void store(NodeId id, const Leaf& leaf) {
    const MoveList moves = legal_moves_of(rules_, tree_.data(id).state);
    float total = 0;  // A negative prior makes the total NaN, which the check below refuses.
    for (const float prior : leaf.priors) total += prior >= 0 ? prior : NAN;
    if (!(std::abs(leaf.value) <= 1) || !std::isfinite(total) || total == 0 ||
        std::ssize(leaf.priors) != moves.size()) {
      throw std::runtime_error(
          "an evaluator must give a value from -1 to 1, and a prior for each move: none negative, "
          "and not all zero");
    }
    MctsNode& node = tree_[id];
    if (node.proven) return;
    tree_.set_value_for(node.mover, id, (1 + leaf.value) / 2);
    if (node.child_count > 0) return;  // The batch has reached this leaf twice.
    if (!tree_.add_children(id, moves)) return;
    for (int i = 0; i < moves.size(); ++i)
      tree_.prior(node.first_child + i) = leaf.priors[i] / total;
  }

  const R& rules_;
  MctsTree<State>& tree_;
  std::unique_ptr<Evaluator> evaluator_;
  ToWholeState<R> to_whole_state_;
  std::vector<Leaf> leaves_;
};

}  // namespace pitlab::internal
