// Internal. A node's children as the rules of MCTS see them, and their scores by a rule.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>

#include <bit>
#include <limits>

namespace pitlab::internal {

class ChildStatistics {
 public:
  // Reads the statistics of a node's children, which the caller may then adjust.
  template <class State>
  std::span<NodeStatistics> read(const MctsTree<State>& tree, NodeId parent) {
    const MctsNode& node = tree[parent];
    children_.resize(node.child_count);
    const double equal_prior = 1.0 / node.child_count;
    const bool has_priors = tree.has_priors();
    const bool has_spreads = tree.has_spreads();
    NodeStatistics* statistics = children_.data();
    for (NodeId id = node.first_child, end = node.children_end(); id < end; ++id) {
      *statistics++ = {tree[id].mean_reward, has_spreads ? tree.spread(id).variance : 0,
                       static_cast<double>(tree[id].visits),
                       has_priors ? tree.prior(id) : equal_prior};
    }
    const RewardSpread spread = has_spreads ? tree.spread(parent) : RewardSpread();
    parent_ = {spread.movers_mean, spread.variance, static_cast<double>(std::max(node.visits, 1U)),
               /*prior=*/1};
    return children_;
  }

  // The index of the child that the rule scores highest, among those that were last read. Ties go
  // to the last child.
  int best_by(Scorer& rule) {
    constexpr std::int64_t kIndexMask = MoveList::kCapacity - 1;
    score_by(rule);
    // As integers in the scores' order, with the index in the last bits, they need only one
    // maximum. Comparing doubles and keeping an index would take four times as long.
    std::int64_t best = std::numeric_limits<std::int64_t>::min();
    bool has_nan = false;
    for (std::int64_t index = 0; const double score : scores_) {
      const auto bits = std::bit_cast<std::int64_t>(score);
      const std::int64_t ordered =
          bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits;
      best = std::max(best, (ordered & ~kIndexMask) | index++);
      has_nan |= std::isnan(score);
    }
    if (has_nan) check_scores();
    return static_cast<int>(best & kIndexMask);
  }

  // The rule's score for each of those children.
  std::span<double> scores(Scorer& rule) {
    score_by(rule);
    check_scores();
    return scores_;
  }

  // The same, but the rule is not asked about an untried child, which gets `untried_score`.
  std::span<double> scores_of_tried(Scorer& rule, double untried_score);

 private:
  void score_by(Scorer& rule) {
    scores_.resize(children_.size());
    rule.score(parent_, children_, scores_.data());
  }

  // Throws RuleFailure if a score is NaN.
  void check_scores() const;

  NodeStatistics parent_{};
  std::vector<NodeStatistics> children_;
  std::vector<double> scores_;
  std::vector<int> tried_;
};

}  // namespace pitlab::internal
