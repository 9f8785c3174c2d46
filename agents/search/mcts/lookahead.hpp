// Internal. Lets plain UCT, which asks for one playout at a time, use the vector kernels.
//
// The next child that a node will try is a random choice, and so is that child's playout. Neither
// depends on anything that the search learns in between. Both can therefore be made early, for many
// nodes at once, and the search is still the textbook's. Those never asked for are wasted.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>
#include <pitlab/core/playout.hpp>

#include <span>
#include <vector>

namespace pitlab::internal {

template <Rules R>
class Lookahead {
  using State = typename R::State;

 public:
  Lookahead(const R& rules, MctsTree<State>& tree, bool wanted)
      : rules_(rules), tree_(tree), wanted_(wanted && HasBatchPlayouts<R>) {}

  void new_search() {
    in_use_ = wanted_;
    waiting_ = 0;
  }

  // For a node that is about to try a child. Not ready if it is quicker to go on without.
  EarlyPlayout take(NodeId id, Rng& rng) {
    EarlyPlayout& early = tree_.detail(id).early;
    if (waiting_ >= (early.ready ? kMost : kLeast)) prepare_all(rng);
    return std::exchange(early, {});
  }

  // For the same node. It will want its next child, or else one below any of them.
  void expect_more(NodeId id) {
    if (!in_use_) return;
    const MctsNode& node = tree_[id];
    if (node.next + 1 < node.children) {
      ids_[waiting_++] = id;
    } else {
      for (int i = 0; i < node.children; ++i) ids_[waiting_++] = node.first_child + i;
    }
  }

 private:
  // Fewer games would leave the lanes idle, and more would overrun a time budget.
  static constexpr std::size_t kLeast = 48;
  static constexpr std::size_t kMost = 128;
  static constexpr std::size_t kCapacity = kMost + MoveList::kCapacity;

  [[gnu::noinline, gnu::flatten]] void prepare_all(Rng& rng) {
    std::size_t games = 0;
    for (const NodeId id : std::span(ids_.data(), std::exchange(waiting_, 0))) {
      const MctsNode& node = tree_[id];
      auto& detail = tree_.detail(id);
      const int untried = node.children - node.next;
      if (node.proven || detail.early.ready || tree_.all_tried(node)) continue;
      const Move move = node.children == 0
                            ? random_move(rules_, detail.state, rng)
                            : tree_[node.first_child + node.next + rng.below(untried)].move;
      detail.early = {.move = move, .ready = true};
      starts_[games] = detail.state;
      rules_.play(starts_[games], move);
      ids_[games] = id;
      games += static_cast<std::size_t>(rules_.mover(starts_[games]) != Mover::kNobody);
    }
    if (games == 0) return;
    // Under rules that the kernel declines, the wasted playouts would only slow the search.
    in_use_ = batch_playouts(rules_, std::span<const State>(starts_.data(), games), rng.next(),
                             std::span(margins_.data(), games));
    for (std::size_t i = 0; i < games; ++i) tree_.detail(ids_[i]).early.margin = margins_[i];
  }

  const R& rules_;
  MctsTree<State>& tree_;
  bool wanted_;
  bool in_use_ = false;
  std::size_t waiting_ = 0;
  std::array<NodeId, kCapacity> ids_{};
  std::array<int, kCapacity> margins_{};
  std::vector<State> starts_ = std::vector<State>(kCapacity);
};

}  // namespace pitlab::internal
