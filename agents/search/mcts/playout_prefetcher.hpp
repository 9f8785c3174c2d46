// Internal. Lets textbook MCTS, which asks for one playout at a time, use a game's vector kernel.
//
// The untried move that a node will try next is a random choice, and so is the playout after it.
// Neither depends on anything that the search learns in between. Both can therefore be drawn
// early, for many nodes at once, and the search is still the textbook's. The cost is the playouts
// of nodes that the search never returns to.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>
#include <pitlab/core/playout.hpp>

#include <span>

namespace pitlab::internal {

template <Rules R>
class PlayoutPrefetcher {
  using State = typename R::State;

 public:
  PlayoutPrefetcher(const R& rules, MctsTree<State>& tree, bool wanted)
      : rules_(rules),
        tree_(tree),
        wanted_(wanted && HasBatchPlayouts<R> && !HasChance<R>),
        queue_(wanted_ ? kMaxBatch + max_branching(rules) : 0),
        margins_(queue_.size()),
        starts_(queue_.size()) {}

  void new_search() {
    enabled_ = wanted_;
    queued_ = 0;
  }

  [[nodiscard]] bool enabled() const { return enabled_; }

  // The queue must be emptied, one way or the other, before another thread may touch its nodes.
  void drop_queued() { queued_ = 0; }
  void flush(Rng& rng) {
    if (queued_ >= kMinBatch / 4) play_queued(rng);
    drop_queued();
  }

  // Takes the playout of a node that is about to try a move. The result is not `ready` if the node
  // has no playout yet, and too few nodes are queued to be worth a batch.
  PrefetchedPlayout take(NodeId id, Rng& rng) {
    PrefetchedPlayout& prefetched = tree_.data(id).prefetched;
    if (queued_ >= (prefetched.ready ? kMaxBatch : kMinBatch)) play_queued(rng);
    return std::exchange(prefetched, {});
  }

  // Queues the nodes that will try a move after node `id` has: that node again or, if this is its
  // last untried move, its children.
  void queue_successors(NodeId id) {
    if (!enabled_) return;
    const MctsNode& node = tree_[id];
    if (node.next_child + 1 < node.child_count) {
      queue_[queued_++] = id;
    } else {
      for (int i = 0; i < node.child_count; ++i) queue_[queued_++] = node.first_child + i;
    }
  }

 private:
  // Fewer playouts would leave vector lanes idle, and more would overrun a time budget.
  static constexpr std::size_t kMinBatch = 48;
  static constexpr std::size_t kMaxBatch = 128;

  [[gnu::noinline, gnu::flatten]] void play_queued(Rng& rng) {
    std::size_t games = 0;
    for (const NodeId id : std::span(queue_.data(), queued_)) {
      const MctsNode& node = tree_[id];
      auto& data = tree_.data(id);
      const int untried = node.child_count - node.next_child;
      if (node.proven || data.prefetched.ready || tree_.fully_expanded(node)) continue;
      const Move move = node.child_count == 0
                            ? random_move(rules_, data.state, rng)
                            : tree_[node.first_child + node.next_child + rng.below(untried)].move;
      data.prefetched = {.move = move, .ready = true};
      starts_[games] = data.state;
      rules_.play(starts_[games], move);
      queue_[games] = id;
      // A move that ends the game needs no playout, so the next node overwrites it.
      games += static_cast<std::size_t>(rules_.mover(starts_[games]) != Mover::kNobody);
    }
    queued_ = 0;
    if (games == 0) return;
    // If the kernel cannot play this rule set, the wasted playouts would only slow the search.
    enabled_ = batch_playouts(rules_, std::span<const State>(starts_.data(), games), rng.next(),
                              std::span(margins_.data(), games));
    for (std::size_t i = 0; i < games; ++i) tree_.data(queue_[i]).prefetched.margin = margins_[i];
  }

  const R& rules_;
  MctsTree<State>& tree_;
  bool wanted_;
  bool enabled_ = false;  // Like `wanted_`, until the kernel refuses the rule set.
  std::size_t queued_ = 0;
  std::vector<NodeId> queue_;
  std::vector<int> margins_;
  std::vector<State> starts_;
};

}  // namespace pitlab::internal
