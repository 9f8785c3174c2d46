// Internal. A node's children as the rules of MCTS see them, and their scores by a rule.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>

namespace pitlab::internal {

class ChildStatistics {
 public:
  // Reads the statistics of a node's children, which the caller may then adjust.
  template <class State>
  std::span<NodeStatistics> read(const MctsTree<State>& tree, NodeId parent) {
    const MctsNode& node = tree[parent];
    children_.resize(node.child_count);
    const double equal_prior = 1.0 / node.child_count;
    double total = 0;
    double total_square = 0;
    double visits = 0;
    for (int i = 0; i < node.child_count; ++i) {
      const NodeId id = node.first_child + i;
      const MctsNode& child = tree[id];
      const double square = tree.has_squares() ? tree.total_square(id) : 0;
      children_[i] = {child.mean_reward, variance_of(child.total_reward, square, child.visits),
                      static_cast<double>(child.visits),
                      tree.has_priors() ? tree.prior(id) : equal_prior};
      total += child.total_reward;
      total_square += square;
      visits += child.visits;
    }
    // The parent's own rewards may be the other player's, so it takes its children's.
    parent_ = {visits > 0 ? total / visits : 0.5, variance_of(total, total_square, visits),
               static_cast<double>(std::max(node.visits, 1U)), /*prior=*/1};
    return children_;
  }

  // The rule's score for each of the children that were last read.
  std::span<double> scores(Scorer& rule) {
    scores_.resize(children_.size());
    rule.score(parent_, children_, scores_.data());
    for (std::size_t i = 0; i < scores_.size(); ++i) {
      if (std::isnan(scores_[i])) throw_not_a_number(parent_, children_[i]);
    }
    return scores_;
  }

  // The same, but the rule is not asked about an untried child, which gets `untried_score`.
  std::span<double> scores_of_tried(Scorer& rule, double untried_score);

 private:
  static double variance_of(double total, double total_square, double visits) {
    if (visits == 0) return 0;
    // Rounding could make it slightly negative, and a rule may take its square root.
    return std::max((total_square * visits - total * total) / (visits * visits), 0.0);
  }

  [[noreturn]] static void throw_not_a_number(const NodeStatistics& parent,
                                              const NodeStatistics& child);

  NodeStatistics parent_{};
  std::vector<NodeStatistics> children_;
  std::vector<double> scores_;
  std::vector<int> tried_;
};

}  // namespace pitlab::internal
