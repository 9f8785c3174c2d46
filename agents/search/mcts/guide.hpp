// Internal. Asks an outside Evaluator about leaves, and selects by its priors.
#pragma once

#include <pitlab/agents/evaluator.hpp>
#include <pitlab/agents/search/mcts/move_means.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace pitlab::internal {

template <Rules R>
class Guide {
  using State = typename R::State;

 public:
  // Makes a position of the game from one of the search, which may hold only a round.
  using Lift = std::function<AnyState(const State&)>;

  Guide(const R& rules, MctsTree<State>& tree, std::unique_ptr<Evaluator> evaluator, Lift lift)
      : rules_(rules), tree_(tree), evaluator_(std::move(evaluator)), lift_(std::move(lift)) {}

  // PUCT: the greatest Q + c P sqrt(N) / (1 + n). A move not yet tried has its position's Q.
  [[nodiscard]] NodeId select(NodeId parent, float exploration) const {
    const MctsNode& node = tree_[parent];
    const float urge = exploration * std::sqrt(static_cast<float>(std::max(node.visits, 1U)));
    const float untried = reward_for(node.mover, tree_.detail(parent).value);
    const auto score = [&](NodeId id) {
      const MctsNode& child = tree_[id];
      return (child.visits > 0 ? child.mean : untried) +
             urge * tree_.prior(id) / static_cast<float>(1 + child.visits);
    };
    NodeId best = node.first_child;
    for (NodeId id = best + 1; id < node.first_child + node.children; ++id)
      best = score(id) > score(best) ? id : best;
    return best;
  }

  // Gives each node its value and, while the tree has room, its children.
  void expand(std::span<const NodeId> ids) {
    leaves_.resize(std::max(leaves_.size(), ids.size()));
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const MoveList moves = moves_of(ids[i]);
      leaves_[i].state = lift_(tree_.detail(ids[i]).state);
      leaves_[i].moves.assign(moves.begin(), moves.end());
      leaves_[i].value = 0;
      leaves_[i].priors.assign(moves.size(), 1);
    }
    evaluator_->evaluate(std::span(leaves_).first(ids.size()));
    for (std::size_t i = 0; i < ids.size(); ++i) accept(ids[i], leaves_[i]);
  }

 private:
  [[nodiscard]] MoveList moves_of(NodeId id) const {
    MoveList moves;
    rules_.legal_moves(tree_.detail(id).state, moves);
    return moves;
  }

  void accept(NodeId id, const Leaf& leaf) {
    const MoveList moves = moves_of(id);
    float total = 0;
    for (const float prior : leaf.priors) total += prior >= 0 ? prior : NAN;
    if (!(std::abs(leaf.value) <= 1) || !std::isfinite(total) || total == 0 ||
        std::ssize(leaf.priors) != moves.size()) {
      throw std::runtime_error(
          "an evaluator must give a value from -1 to 1, and a prior for each move: none negative, "
          "and not all zero");
    }
    MctsNode& node = tree_[id];
    if (node.proven) return;
    tree_.detail(id).value = reward_for(node.mover, (1 + leaf.value) / 2);
    if (node.children > 0 || !tree_.expand(id, moves)) return;
    for (int i = 0; i < moves.size(); ++i)
      tree_.prior(node.first_child + i) = leaf.priors[i] / total;
  }

  const R& rules_;
  MctsTree<State>& tree_;
  std::unique_ptr<Evaluator> evaluator_;
  Lift lift_;
  std::vector<Leaf> leaves_;
};

}  // namespace pitlab::internal
