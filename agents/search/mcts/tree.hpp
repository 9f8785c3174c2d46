// Internal. The node pool of MCTS. Siblings are adjacent, and the root is node 0.
#pragma once

#include <pitlab/core/game.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <cmath>
#include <optional>
#include <utility>

namespace pitlab::internal {

using NodeId = std::uint32_t;

// Rewards here are for the player whose move leads to the node.
struct MctsNode {
  float mean = 0;
  float spread = 1;  // 1 / sqrt(visits), kept so that selection needs no square root a child.
  double total = 0;
  std::uint32_t visits = 0;
  NodeId first_child = 0;
  std::uint16_t children = 0;  // None until it is expanded.
  std::uint16_t next = 0;      // The place of the child that plain selection takes next.
  Move move = 0;
  Mover mover = Mover::kNobody;
  bool proven = false;

  // A visit whose reward is added later counts as a loss until then.
  void add(std::uint32_t new_visits, float reward) {
    visits += new_visits;
    total += reward;
    const float inverse = 1 / static_cast<float>(visits);
    mean = static_cast<float>(total) * inverse;
    // Written so, the square root need not wait for the division.
    spread = std::sqrt(static_cast<float>(visits)) * inverse;
  }
};

// The child that a node will try next, and how that child's playout ends.
struct EarlyPlayout {
  int margin = 0;
  Move move = 0;
  bool ready = false;
};

template <class State>
class MctsTree {
 public:
  // What selection does not scan. It is written when the node is first reached.
  struct Detail {
    State state;
    float value;               // For the first player: exact if proven, otherwise by minimax.
    std::uint32_t amaf_table;  // Counted from 1; 0 for none.
    EarlyPlayout early{};
  };

  MctsTree(std::size_t bytes, bool with_priors)
      : nodes_(bytes / (sizeof(MctsNode) + sizeof(Detail) + (with_priors ? sizeof(float) : 0))),
        details_(nodes_.size()),
        priors_(with_priors ? nodes_.size() : 0) {}

  MctsNode& operator[](NodeId id) { return nodes_[id]; }
  const MctsNode& operator[](NodeId id) const { return nodes_[id]; }
  Detail& detail(NodeId id) { return details_[id]; }
  [[nodiscard]] const Detail& detail(NodeId id) const { return details_[id]; }
  float& prior(NodeId id) { return priors_[id]; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  // Plain selection tries the children in the order of their places.
  [[nodiscard]] bool all_tried(const MctsNode& node) const {
    return node.children > 0 && nodes_[node.first_child + node.next].visits > 0;
  }

  void clear() { size_ = 0; }

  void plant() {
    nodes_[0] = {};
    size_ = 1;
  }

  // Returns false when the pool is full.
  bool expand(NodeId parent, const MoveList& moves) {
    if (size_ + moves.size() > nodes_.size()) return false;
    nodes_[parent].first_child = size_;
    nodes_[parent].children = static_cast<std::uint16_t>(moves.size());
    for (const Move move : moves) nodes_[size_++] = {.move = move};
    return true;
  }

  // The most visited node within so many plies whose state matches.
  template <class Matches>
  [[nodiscard]] std::optional<NodeId> find(NodeId from, int plies, const Matches& matches) const {
    const MctsNode& node = nodes_[from];
    if (node.children == 0) return {};
    if (matches(details_[from].state)) return from;
    std::optional<NodeId> best;
    for (int i = 0; plies > 0 && i < node.children; ++i) {
      const auto found = find(node.first_child + i, plies - 1, matches);
      if (found && (!best || nodes_[*found].visits > nodes_[*best].visits)) best = found;
    }
    return best;
  }

  // Becomes a copy of one subtree of another tree of the same size.
  void copy_subtree(const MctsTree& source, NodeId root) {
    size_ = 0;
    append(source, root);
    for (NodeId id = 0; id < size_; ++id) {
      const NodeId old_first = std::exchange(nodes_[id].first_child, size_);
      for (int i = 0; i < nodes_[id].children; ++i) append(source, old_first + i);
    }
  }

 private:
  void append(const MctsTree& source, NodeId id) {
    nodes_[size_] = source.nodes_[id];
    details_[size_] = source.details_[id];
    if (priors_.size() > 0) priors_[size_] = source.priors_[id];
    details_[size_++].amaf_table = 0;
  }

  ScratchArray<MctsNode> nodes_;
  ScratchArray<Detail> details_;
  ScratchArray<float> priors_;
  NodeId size_ = 0;
};

}  // namespace pitlab::internal
