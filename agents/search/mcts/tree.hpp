// Internal. The search tree of MCTS, in a pool that grows to a limit. A node's children are
// adjacent.
#pragma once

#include <pitlab/agents/search/mcts/rules/move_statistics.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <atomic>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace pitlab::internal {

using NodeId = std::uint32_t;
inline constexpr NodeId kRootNode = 0;
// The nodes that one iteration passes, from the root to a leaf.
using NodePath = std::vector<NodeId>;

// In a game without chance this is a constant, so that its search has no code for chance nodes.
template <Rules R>
constexpr bool is_chance(Mover mover) {
  return HasChance<R> && mover == Mover::kChance;
}

// The statistics that selection reads. Rewards are for the player whose move leads to the node, or
// for player 2 if chance's does.
struct MctsNode {
  float mean_reward = 0;
  float inverse_sqrt_visits = 1;  // Stored, so that UCB takes no square root for each child.
  double total_reward = 0;
  std::uint32_t visits = 0;
  NodeId first_child = 0;
  std::uint16_t child_count = 0;  // 0 until the node is expanded.
  // TextbookSelection's next choice, or PolicySelection's next untried child.
  std::uint16_t next_child = 0;
  Move move = 0;                 // The move that leads to the node.
  Mover mover = Mover::kNobody;  // The player to move in the node's position.
  bool proven = false;           // Whether the node's exact value is known.

  [[nodiscard]] NodeId children_end() const { return first_child + child_count; }

  void update(int new_visits, double reward) {
    visits += new_visits;
    total_reward += reward;
    const float inverse = 1 / static_cast<float>(visits);
    mean_reward = static_cast<float>(total_reward) * inverse;
    // In this form the processor can work on the square root and the division at once.
    inverse_sqrt_visits = std::sqrt(static_cast<float>(visits)) * inverse;
  }
};

// What rules other than UCT may ask of a node's rewards. It is worked out at each backup, since
// selection reads it many times as often.
struct RewardSpread {
  double total_square = 0;
  float variance = 0;
  float movers_mean = 0.5F;  // The mean reward of the player who moves next.
};

// The untried move that a node will try next, and a playout after it. See PlayoutPrefetcher.
struct PrefetchedPlayout {
  int margin = 0;  // The playout's final margin, for player 1.
  Move move = 0;
  bool ready = false;
};

template <class State>
class MctsTree {
 public:
  // The rest of a node, kept apart so that scanning the children touches less memory.
  struct NodeData {
    State state;
    // A reward: exact if the node is proven, and else by implicit minimax or with its priors.
    float first_player_value = 0.5F;
    std::uint32_t amaf_table = 0;  // The number of the node's table in GraveTables, or 0 for none.
    PrefetchedPlayout prefetched{};
  };

  // Threads cannot share a pool that moves, so theirs has its whole size from the start. Its pages
  // still cost nothing until they are touched.
  MctsTree(std::size_t max_bytes, bool with_priors, bool with_spreads, int threads)
      : max_nodes_(max_bytes /
                   (sizeof(MctsNode) + sizeof(NodeData) + (with_priors ? sizeof(float) : 0) +
                    (with_spreads ? sizeof(RewardSpread) : 0))),
        is_shared_(threads > 1),
        nodes_(is_shared_ ? private_node(threads) : std::min(max_nodes_, kInitialNodes)),
        data_(nodes_.size()),
        priors_(with_priors ? nodes_.size() : 0),
        spreads_(with_spreads ? nodes_.size() : 0) {}

  // A node outside the tree, for one thread's use. The gaps keep these in separate cache lines.
  [[nodiscard]] NodeId private_node(int thread) const {
    return static_cast<NodeId>(max_nodes_) + 8 * (1 + thread);
  }

  // Makes room for more nodes, as far as the limit allows. This invalidates references to nodes.
  void reserve(std::size_t more) {
    if (nodes_.size() < max_nodes_ && size_ + more > nodes_.size()) [[unlikely]]
      grow(size_ + more);
  }

  MctsNode& operator[](NodeId id) { return nodes_[id]; }
  const MctsNode& operator[](NodeId id) const { return nodes_[id]; }
  NodeData& data(NodeId id) { return data_[id]; }
  [[nodiscard]] const NodeData& data(NodeId id) const { return data_[id]; }
  float& prior(NodeId id) { return priors_[id]; }
  [[nodiscard]] float prior(NodeId id) const { return priors_[id]; }
  [[nodiscard]] bool has_priors() const { return priors_.size() > 0; }
  RewardSpread& spread(NodeId id) { return spreads_[id]; }
  [[nodiscard]] const RewardSpread& spread(NodeId id) const { return spreads_[id]; }
  [[nodiscard]] bool has_spreads() const { return spreads_.size() > 0; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] float value_for(Mover player, NodeId id) const {
    return reward_for(player, data_[id].first_player_value);
  }
  void set_value_for(Mover player, NodeId id, float value) {
    data_[id].first_player_value = player == Mover::kFirst ? value : 1 - value;
  }

  // Whether every child has had a visit. TextbookSelection points `next_child` at an unvisited
  // child for as long as there is one.
  [[nodiscard]] bool fully_expanded(const MctsNode& node) const {
    return node.child_count > 0 && nodes_[node.first_child + node.next_child].visits > 0;
  }

  void clear() { size_ = 0; }

  // Makes the tree a lone root.
  void reset(const State& state, Mover mover) {
    nodes_[kRootNode] = {.mover = mover};
    data_[kRootNode] = {state};
    if (has_spreads()) spreads_[kRootNode] = {};
    size_ = 1;
  }

  // Adds a child for each move, without its NodeData. Returns false if the pool has no room.
  bool add_children(NodeId parent, const MoveList& moves) {
    const std::optional<NodeId> first = allocate(moves.size());
    if (!first) return false;
    nodes_[parent].first_child = *first;
    nodes_[parent].child_count = static_cast<std::uint16_t>(moves.size());
    if (has_spreads()) std::fill_n(&spreads_[*first], moves.size(), RewardSpread());
    for (NodeId id = *first; const Move move : moves) nodes_[id++] = {.move = move};
    return true;
  }

  // Exchanges the moves of two siblings that have had no visit.
  void swap_untried(NodeId one, NodeId other) {
    std::swap(nodes_[one].move, nodes_[other].move);
    if (has_priors()) std::swap(priors_[one], priors_[other]);
  }

  void copy_node(NodeId from, NodeId to) { copy_node(*this, from, to); }

  // The most visited expanded node, at most `plies` below `from`, whose state `matches` accepts.
  template <class Matches>
  [[nodiscard]] std::optional<NodeId> find(NodeId from, int plies, const Matches& matches) const {
    const MctsNode& node = nodes_[from];
    if (node.child_count == 0) return {};
    if (matches(data_[from].state)) return from;
    if (plies == 0) return {};
    std::optional<NodeId> best;
    for (NodeId child = node.first_child; child < node.children_end(); ++child) {
      const auto found = find(child, plies - 1, matches);
      if (found && (!best || nodes_[*found].visits > nodes_[*best].visits)) best = found;
    }
    return best;
  }

  // Makes this tree a copy of the subtree under `root` in `source`, whose pool has the same limit.
  void copy_subtree(const MctsTree& source, NodeId root) {
    size_ = 0;
    reserve(source.size_);
    append_copy(source, root);
    for (NodeId id = 0; id < size_; ++id) {
      const NodeId first_in_source = std::exchange(nodes_[id].first_child, size_);
      for (int i = 0; i < nodes_[id].child_count; ++i) append_copy(source, first_in_source + i);
    }
  }

 private:
  static constexpr std::size_t kInitialNodes = 1 << 16;

  [[gnu::noinline]] void grow(std::size_t wanted) {
    const std::size_t count = std::min(max_nodes_, 2 * wanted);
    data_.grow(count);
    if (has_priors()) priors_.grow(count);
    if (has_spreads()) spreads_.grow(count);
    nodes_.grow(count);
  }

  std::optional<NodeId> allocate(NodeId count) {
    if (!is_shared_) {
      if (size_ + count > nodes_.size()) return {};
      return std::exchange(size_, size_ + count);
    }
    const std::atomic_ref size(size_);
    for (NodeId first = size.load(std::memory_order_relaxed); first + count <= max_nodes_;) {
      if (size.compare_exchange_weak(first, first + count, std::memory_order_relaxed)) return first;
    }
    return {};
  }

  void copy_node(const MctsTree& source, NodeId from, NodeId to) {
    nodes_[to] = source.nodes_[from];
    data_[to] = source.data_[from];
    if (has_priors()) priors_[to] = source.priors_[from];
    if (has_spreads()) spreads_[to] = source.spreads_[from];
  }

  void append_copy(const MctsTree& source, NodeId id) {
    copy_node(source, id, size_);
    data_[size_++].amaf_table = 0;
  }

  std::size_t max_nodes_;
  bool is_shared_;
  ScratchArray<MctsNode> nodes_;
  ScratchArray<NodeData> data_;
  ScratchArray<float> priors_;
  ScratchArray<RewardSpread> spreads_;
  alignas(64) NodeId size_ = 0;  // Threads write this, so it has a cache line to itself.
};

}  // namespace pitlab::internal
