#include <pitlab/agents/search/mcts/child_statistics.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::span<double> ChildStatistics::scores_of_tried(Scorer& rule, double untried_score) {
  const std::size_t count = children_.size();
  tried_.clear();
  for (std::size_t i = 0; i < count; ++i) {
    if (children_[i].visits == 0) continue;
    children_[tried_.size()] = children_[i];
    tried_.push_back(static_cast<int>(i));
  }
  children_.resize(tried_.size());
  scores(rule);
  // Going backwards, each score moves to a place that is at or after its own.
  scores_.resize(count, untried_score);
  for (std::size_t i = tried_.size(); i-- > 0;)
    scores_[tried_[i]] = std::exchange(scores_[i], untried_score);
  return scores_;
}

void ChildStatistics::check_scores() const {
  const auto found = std::ranges::find_if(scores_, [](double score) { return std::isnan(score); });
  if (found == scores_.end()) return;
  const NodeStatistics& child = children_[found - scores_.begin()];
  throw RuleFailure(fmt::format(
      "a rule's score is not a number (NaN) for a child with mean {}, variance {} and {} of its "
      "parent's {} visits",
      child.mean, child.variance, child.visits, parent_.visits));
}

}  // namespace pitlab::internal
