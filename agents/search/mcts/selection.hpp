// Internal. Step 1 of MCTS, selection: which child of a node the search descends to. The selection
// rule scores the children. The classes here differ in how they treat untried moves.
#pragma once

#include <pitlab/agents/search/mcts/child_statistics.hpp>
#include <pitlab/agents/search/mcts/playout_prefetcher.hpp>
#include <pitlab/agents/search/mcts/rules/puct.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>

#include <bit>

namespace pitlab::internal {

// The index of the child with the greatest UCB1. Ties go to the last child.
[[gnu::always_inline]] inline std::uint16_t best_ucb_child(const MctsNode* children, int count,
                                                           float c_sqrt_log_n) {
  // Children are scored six at a time, repeating the last. A mancala seldom has more than six
  // moves, so their number then causes no mispredicted branch.
  constexpr int kGroup = 6;
  // A score is not negative, so its bits sort as it does. With the child's index in the low bits,
  // one integer maximum finds both.
  std::uint64_t best = 0;
  int first = 0;
  do {
#pragma GCC unroll 6
    for (int i = first; i < first + kGroup; ++i) {
      const auto index = static_cast<std::uint32_t>(std::min(i, count - 1));
      const float score =
          children[index].mean_reward + c_sqrt_log_n * children[index].inverse_sqrt_visits;
      best = std::max(best, std::uint64_t{std::bit_cast<std::uint32_t>(score)} << 32 | index);
    }
    first += kGroup;
  } while (first < count);
  return static_cast<std::uint16_t>(best);
}

// Every child once, in random order, and after that the child with the highest score. For speed,
// each choice is made ahead and stored in the parent's `next_child`: by `draw_untried_move` while
// moves are untried, and then by `update`.
template <Rules R>
class TextbookSelection {
 public:
  TextbookSelection(const R& rules, MctsTree<typename R::State>& tree, const MctsSettings& settings,
                    Scorer& rule)
      : tree_(tree),
        first_depth_(settings.has_root_rule ? 1 : 0),
        rule_(rule),
        uct_(as_rule<Uct>(rule)),
        prefetcher_(rules, tree, settings.light_playouts() && !settings.batched()) {}

  PlayoutPrefetcher<R>& prefetcher() { return prefetcher_; }

  // If the child has no visits yet, its move is not settled until `draw_untried_move` is called.
  [[nodiscard]] NodeId select(NodeId parent) const {
    return tree_[parent].first_child + tree_[parent].next_child;
  }

  // Swaps a random untried move into the child that `select` gave. Returns the playout after that
  // move, if it was prefetched.
  PrefetchedPlayout draw_untried_move(NodeId parent, Rng& rng) {
    MctsNode& node = tree_[parent];
    const NodeId child = select(parent);
    const PrefetchedPlayout playout = prefetcher_.take(parent, rng);
    prefetcher_.queue_successors(parent);
    NodeId drawn = child;
    if (playout.ready) {
      while (tree_[drawn].move != playout.move) ++drawn;
    } else {
      drawn += rng.below(node.child_count - node.next_child);
    }
    tree_.swap_untried(child, drawn);
    if (node.next_child + 1 < node.child_count) ++node.next_child;
    return playout;
  }

  // Applies the rule at each node of a path whose statistics have just changed. Here the processor
  // can overlap the levels; on the way down, each level would wait for the one above.
  void update(const NodePath& path) {
    if (uct_ == nullptr) return update_by_rule(path);
    for (std::size_t depth = first_depth_; depth + 1 < path.size(); ++depth) {
      MctsNode& node = tree_[path[depth]];
      if (!chooses_by_score(node)) continue;
      node.next_child =
          best_ucb_child(&tree_[node.first_child], node.child_count, uct_->c_sqrt_log(node.visits));
    }
  }

 private:
  [[nodiscard]] bool chooses_by_score(const MctsNode& node) const {
    return !is_chance<R>(node.mover) && tree_.fully_expanded(node);
  }

  // Ties go to the last child, as they do under UCT.
  [[gnu::noinline]] void update_by_rule(const NodePath& path) {
    for (std::size_t depth = first_depth_; depth + 1 < path.size(); ++depth) {
      MctsNode& node = tree_[path[depth]];
      if (!chooses_by_score(node)) continue;
      statistics_.read(tree_, path[depth]);
      node.next_child = static_cast<std::uint16_t>(statistics_.best_by(rule_));
    }
  }

  MctsTree<typename R::State>& tree_;
  std::size_t first_depth_;  // A root rule chooses at depth 0.
  Scorer& rule_;
  const Uct* uct_;
  PlayoutPrefetcher<R> prefetcher_;
  ChildStatistics statistics_;
};

// PUCT by a network's policy. All the untried moves have the same value, so only the one with the
// highest prior need be scored. That one is kept at `next_child`, and the tried ones before it.
template <Rules R>
class PolicySelection {
 public:
  PolicySelection(MctsTree<typename R::State>& tree, const MctsSettings& settings, Scorer& rule)
      : tree_(tree),
        settings_(settings),
        puct_(settings.uses_policy && !settings.blends_values() ? as_rule<Puct>(rule) : nullptr) {}

  [[nodiscard]] bool applies() const { return puct_ != nullptr; }

  NodeId select(NodeId parent) {
    MctsNode& node = tree_[parent];
    if (node.next_child == 0) bring_likeliest_forward(node);
    const NodeStatistics of_parent{0, 0, static_cast<double>(std::max(node.visits, 1U)), 1};
    const NodeId untried = node.first_child + node.next_child;
    NodeId best = untried;
    double best_score = -HUGE_VAL;
    for (NodeId id = node.first_child; id < untried; ++id) {
      const double score = puct_->score(
          of_parent,
          {tree_[id].mean_reward, 0, static_cast<double>(tree_[id].visits), tree_.prior(id)});
      best = score > best_score ? id : best;
      best_score = std::max(score, best_score);
    }
    if (untried == node.children_end()) return best;
    const double mean = settings_.first_play_urgency.value_or(tree_.value_for(node.mover, parent));
    if (puct_->score(of_parent, {mean, 0, 0, tree_.prior(untried)}) <= best_score) return best;
    if (++node.next_child < node.child_count) bring_likeliest_forward(node);
    return untried;
  }

 private:
  void bring_likeliest_forward(const MctsNode& node) {
    const NodeId next = node.first_child + node.next_child;
    const float* priors = &tree_.prior(next);
    const float* likeliest = std::max_element(priors, priors + (node.children_end() - next));
    tree_.swap_untried(next, next + static_cast<NodeId>(likeliest - priors));
  }

  MctsTree<typename R::State>& tree_;
  const MctsSettings& settings_;
  const Puct* puct_;
};

// Selection in which an untried move has a value, and so need not be tried first. That value is
// `first_play_urgency`, or the value that came with the parent's priors, or a heuristic: GRAVE's
// AMAF mean (Cazenave 2015), the implicit minimax value (Lanctot, Winands, Pepels and Sturtevant
// 2014), or both. A heuristic is also blended into the Q of the tried moves.
template <Rules R>
class HeuristicSelection {
 public:
  HeuristicSelection(const MctsTree<typename R::State>& tree, const MctsSettings& settings,
                     Scorer& rule)
      : tree_(tree),
        settings_(settings),
        rule_(rule),
        blended_uct_(settings.blends_values() ? as_rule<Uct>(rule) : nullptr) {}

  // `amaf` is the table of GRAVE's reference node, or null without GRAVE.
  NodeId select(NodeId parent, const MoveStatistics* amaf, Rng& rng) {
    if (blended_uct_ == nullptr) return select_by_rule(parent, amaf, rng);
    const MctsNode& node = tree_[parent];
    const float c_sqrt_log_n = blended_uct_->c_sqrt_log(node.visits);
    return best_child(node, /*after=*/rng.below(node.child_count), [&](NodeId child) {
      return blended_value(child, node.mover, amaf) +
             c_sqrt_log_n * tree_[child].inverse_sqrt_visits;
    });
  }

 private:
  // Ties go to the first child that comes `after` the given index, going round.
  template <class Score>
  NodeId best_child(const MctsNode& node, int after, Score score_of) const {
    NodeId best = node.first_child;
    auto best_score = -std::numeric_limits<decltype(score_of(best))>::infinity();
    const bool skips_proven = settings_.skips_proven_moves();
    int index = after;
    for (int scanned = 0; scanned < node.child_count; ++scanned) {
      index = index + 1 == node.child_count ? 0 : index + 1;
      const NodeId child = node.first_child + index;
      if (skips_proven && tree_[child].proven) {
        if (tree_.value_for(node.mover, child) >= 1) return child;
        continue;
      }
      const auto score = score_of(child);
      best = score > best_score ? child : best;
      best_score = std::max(score, best_score);
    }
    return best;
  }

  [[gnu::noinline]] NodeId select_by_rule(NodeId parent, const MoveStatistics* amaf, Rng& rng) {
    const MctsNode& node = tree_[parent];
    const std::span<const double> scores = scores_at(parent, amaf);
    // Priors seldom tie, so a search by them needs no random numbers.
    const bool by_priors = settings_.has_priors() && rule_.scores_untried_moves();
    return best_child(node, by_priors ? node.child_count - 1 : rng.below(node.child_count),
                      [&](NodeId child) { return scores[child - node.first_child]; });
  }

  std::span<const double> scores_at(NodeId parent, const MoveStatistics* amaf) {
    const MctsNode& node = tree_[parent];
    const std::span<NodeStatistics> children = statistics_.read(tree_, parent);
    const bool scores_untried = rule_.scores_untried_moves();
    if (settings_.blends_values()) {
      // A rule that divides by n is told that an untried child has had one visit.
      const double min_visits = scores_untried ? 0 : 1;
      for (int i = 0; i < node.child_count; ++i) {
        children[i].mean = blended_value(node.first_child + i, node.mover, amaf);
        children[i].visits = std::max(children[i].visits, min_visits);
      }
      return statistics_.scores(rule_);
    }
    const std::optional<double> urgency = settings_.first_play_urgency;
    if (!scores_untried) return statistics_.scores_of_tried(rule_, urgency.value_or(HUGE_VAL));
    const double untried_mean = urgency.value_or(tree_.value_for(node.mover, parent));
    for (NodeStatistics& child : children)
      child.mean = child.visits > 0 ? child.mean : untried_mean;
    return statistics_.scores(rule_);
  }

  // GRAVE's (1 - beta) Q + beta AMAF, where beta falls from 1 as the child's own visits grow.
  float grave_value(const MctsNode& child, Mover mover, const MoveStatistics& amaf) const {
    const PlayerMove move{child.move, mover};
    const float amaf_n = amaf.count(move);
    const auto n = static_cast<float>(child.visits);
    const float beta = n == 0 ? 1 : amaf_n / (amaf_n + n + settings_.grave_bias * amaf_n * n);
    return child.mean_reward + beta * (amaf.mean_reward(move) - child.mean_reward);
  }

  // Implicit minimax gives (1 - alpha) Q + alpha v, for minimax value v and `minimax_weight` alpha.
  float blended_value(NodeId id, Mover mover, const MoveStatistics* amaf) const {
    const MctsNode& child = tree_[id];
    if (child.proven) return tree_.value_for(mover, id);
    const float q = amaf != nullptr ? grave_value(child, mover, *amaf) : child.mean_reward;
    if (!settings_.implicit_minimax()) return q;
    const float v = tree_.value_for(mover, id);
    if (child.visits == 0 && amaf == nullptr) return v;
    return q + settings_.minimax_weight * (v - q);
  }

  const MctsTree<typename R::State>& tree_;
  const MctsSettings& settings_;
  Scorer& rule_;
  const Uct* blended_uct_;  // The rule, if it is UCT and a heuristic is blended into Q.
  ChildStatistics statistics_;
};

}  // namespace pitlab::internal
