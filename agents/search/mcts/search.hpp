// Internal. The iterations of MCTS: selection, expansion, simulation and backup.
#pragma once

#include <pitlab/agents/endgames.hpp>
#include <pitlab/agents/search/mcts/guide.hpp>
#include <pitlab/agents/search/mcts/lookahead.hpp>
#include <pitlab/agents/search/mcts/selection.hpp>
#include <pitlab/agents/search/mcts/simulator.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

namespace pitlab::internal {

template <Rules R, EndgamesFor<R> Endgames = NoEndgames>
class MctsSearch {
  using State = typename R::State;
  using Amaf = MoveMeans<R::kMoveCodes>;
  using Path = std::vector<NodeId>;

 public:
  MctsSearch(const R& rules, const MctsSettings& settings, const Options& options,
             std::unique_ptr<Evaluator> evaluator = {}, typename Guide<R>::Lift lift = {})
      : rules_(rules),
        settings_(settings),
        simulator_(rules, settings, options),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        amaf_(settings.grave ? std::max<std::size_t>(settings.memory_bytes / 2 / sizeof(Amaf), 1)
                             : 0),
        tree_(settings.memory_bytes / (settings.grave ? 2 : 1) / (settings.reuse ? 2 : 1),
              evaluator != nullptr),
        spare_(settings.reuse ? settings.memory_bytes / (settings.grave ? 4 : 2) : 0,
               evaluator != nullptr),
        lookahead_(rules, tree_, simulator_.uniform() && !batched()),
        urges_(settings.exploration),
        informed_(settings.grave || settings.minimax_weight > 0),
        paths_(settings.batch_leaves) {
    if (evaluator) guide_.emplace(rules, tree_, std::move(evaluator), std::move(lift));
  }

  [[nodiscard]] const MctsTree<State>& tree() const { return tree_; }
  Endgames& endgames() { return endgames_; }
  [[nodiscard]] bool guided() const { return guide_.has_value(); }
  [[nodiscard]] int deepest() const { return deepest_; }
  [[nodiscard]] float reward(int margin) const { return simulator_.reward(margin); }
  void forget() { tree_.clear(); }

  void begin(const State& root) {
    constexpr int kPliesSinceLastSearch = 4;
    simulator_.new_search();
    lookahead_.new_search();
    amaf_used_ = 0;
    deepest_ = 0;
    const auto is_root = [&, hash = rules_.hash(root)](const State& state) {
      return rules_.hash(state) == hash;
    };
    const auto kept = settings_.reuse && !tree_.empty()
                          ? tree_.find(0, kPliesSinceLastSearch, is_root)
                          : std::nullopt;
    if (kept) {
      spare_.copy_subtree(tree_, *kept);
      std::swap(tree_, spare_);
      return;
    }
    tree_.plant();
    tree_[0].mover = rules_.mover(root);
    tree_.detail(0) = {root, 0.5F, 0};
    guide_ ? guide_->expand(std::array{NodeId{0}}) : static_cast<void>(expand(0));
  }

  // Evaluates one leaf, or a batch of at most `most`. Returns how many.
  [[gnu::flatten]] int iterate(Rng& rng, std::uint64_t most) {
    const auto leaves = static_cast<int>(std::min<std::uint64_t>(most, settings_.batch_leaves));
    if (guide_) return iterate_guided(leaves);
    if (simulator_.uniform() && batched()) return iterate_batch(rng, leaves);
    Path& path = paths_[0];
    const EarlyPlayout early = descend(path, rng);
    const bool played = early.ready && !tree_[path.back()].proven;
    back_up(path, 1, played ? simulator_.reward(early.margin) : simulate(path, rng));
    return 1;
  }

 private:
  [[gnu::noinline]] float simulate(const Path& path, Rng& rng) {
    const auto& leaf = tree_.detail(path.back());
    const bool proven = tree_[path.back()].proven;
    float total = 0;
    for (int i = 0; i < settings_.batch_playouts; ++i) {
      if (simulator_.records()) note_tree_moves(path);
      const float reward = proven ? leaf.value : simulator_.play(leaf.state, rng, actions_);
      if (simulator_.records()) learn(path, reward);
      total += reward;
    }
    return total / static_cast<float>(settings_.batch_playouts);
  }

  [[nodiscard]] bool batched() const {
    return settings_.batch_leaves * settings_.batch_playouts > 1;
  }

  [[gnu::noinline]] int iterate_batch(Rng& rng, int leaves) {
    starts_.clear();
    for (int i = 0; i < leaves; ++i) {
      Path& path = paths_[starts_.size()];
      descend(path, rng);
      if (!hold(path)) continue;
      select_ahead(path);
      starts_.push_back(tree_.detail(path.back()).state);
    }
    if (!starts_.empty()) simulator_.play_batch(starts_, rng, rewards_);
    for (std::size_t i = 0; i < starts_.size(); ++i) back_up(paths_[i], 0, rewards_[i]);
    return leaves;
  }

  [[gnu::noinline]] int iterate_guided(int leaves) {
    waiting_.clear();
    for (int i = 0; i < leaves; ++i) {
      Path& path = paths_[waiting_.size()];
      path.resize(1);
      for (NodeId id = 0; !tree_[id].proven && tree_[id].children > 0; id = path.back()) {
        path.push_back(guide_->select(id, settings_.exploration));
        if (tree_[path.back()].visits == 0) reach(id, path.back());
      }
      deepest_ = std::max(deepest_, static_cast<int>(path.size()) - 1);
      if (hold(path)) waiting_.push_back(path.back());
    }
    if (!waiting_.empty()) guide_->expand(waiting_);
    for (std::size_t i = 0; i < waiting_.size(); ++i)
      back_up(paths_[i], 0, tree_.detail(waiting_[i]).value);
    return leaves;
  }

  // Whether a leaf of a batch must wait for its value. Until then, a virtual loss steers the next
  // descents elsewhere.
  bool hold(const Path& path) {
    if (tree_[path.back()].proven) {
      back_up(path, 1, tree_.detail(path.back()).value);
      return false;
    }
    for (const NodeId id : path) tree_[id].add(1, 0);
    return true;
  }

  // Stops at a new node, a proven one, or one that the pool has no room to expand. Returns the
  // leaf's playout, if that was made early.
  EarlyPlayout descend(Path& path, Rng& rng) {
    path.resize(1);  // The root is node 0.
    EarlyPlayout early;
    const Amaf* amaf = nullptr;
    for (NodeId id = 0; !tree_[id].proven && (tree_[id].children > 0 || expand(id));) {
      if (settings_.grave) amaf = nearest_amaf(id, amaf);
      const NodeId parent = id;
      id = informed_ ? select_informed(parent, amaf, rng)
                     : tree_[parent].first_child + tree_[parent].next;
      path.push_back(id);
      if (tree_[id].visits > 0) continue;
      if (!informed_) early = draw_untried_move(parent, rng);
      if (settings_.minimax_weight == 0) reach(parent, id);
      break;
    }
    deepest_ = std::max(deepest_, static_cast<int>(path.size()) - 1);
    return early;
  }

  bool expand(NodeId id) {
    MoveList moves;
    rules_.legal_moves(tree_.detail(id).state, moves);
    if (!tree_.expand(id, moves)) return false;
    // Minimax needs every child's evaluation at once.
    for (int i = 0; settings_.minimax_weight > 0 && i < moves.size(); ++i)
      reach(id, tree_[id].first_child + i);
    return true;
  }

  void reach(NodeId parent, NodeId id) {
    MctsNode& node = tree_[id];
    auto& detail = tree_.detail(id);
    detail = {tree_.detail(parent).state, 0.5F, 0};
    const State& state = detail.state;
    rules_.play(detail.state, node.move);
    node.mover = rules_.mover(state);
    if (node.mover == Mover::kNobody) {
      node.proven = true;
      detail.value = simulator_.reward(final_margin(rules_, state));
    } else if (const auto verdict = endgames_.probe(state)) {
      node.proven = true;
      detail.value = simulator_.reward(sign_of(node.mover) * verdict->margin);
    } else if (settings_.minimax_weight > 0) {
      detail.value = simulator_.estimate(state);
    }
  }

  // Plain selection takes every child once, in random order.
  EarlyPlayout draw_untried_move(NodeId parent, Rng& rng) {
    MctsNode& node = tree_[parent];
    const NodeId next = node.first_child + node.next;
    const EarlyPlayout early = lookahead_.take(parent, rng);
    lookahead_.expect_more(parent);
    NodeId chosen = next;
    if (early.ready) {
      while (tree_[chosen].move != early.move) ++chosen;
    } else {
      chosen += rng.below(node.children - node.next);
    }
    std::swap(tree_[next].move, tree_[chosen].move);
    if (node.next + 1 < node.children) ++node.next;
    return early;
  }

  // Then it takes the best by Q + c sqrt(ln N / n). That holds until the node's next visit, and
  // here no level has to wait for the one above, as it would on the way down.
  void select_ahead(const Path& path) {
    for (std::size_t i = 0; !informed_ && i + 1 < path.size(); ++i) {
      MctsNode& node = tree_[path[i]];
      if (!tree_.all_tried(node)) continue;
      node.next = most_urgent(&tree_[node.first_child], node.children, urges_.of(node.visits));
    }
  }

  // With estimates to go by, a child that has never been visited need not come first.
  NodeId select_informed(NodeId parent, const Amaf* amaf, Rng& rng) const {
    const MctsNode& node = tree_[parent];
    const float urge = urges_.of(node.visits);
    NodeId best = node.first_child;
    float best_score = -1;
    for (int i = 0, index = rng.below(node.children); i < node.children; ++i) {
      index = index + 1 == node.children ? 0 : index + 1;
      const NodeId id = node.first_child + index;
      const float score = informed_mean(id, node.mover, amaf) + urge * tree_[id].spread;
      best = score > best_score ? id : best;
      best_score = std::max(score, best_score);
    }
    return best;
  }

  float informed_mean(NodeId id, Mover mover, const Amaf* amaf) const {
    const MctsNode& child = tree_[id];
    if (child.proven) return reward_for(mover, tree_.detail(id).value);
    float mean = child.mean;
    if (amaf != nullptr) {
      const std::uint32_t action = action_of(child.move, mover);
      const float shared = amaf->tallies[action].count;
      const auto own = static_cast<float>(child.visits);
      const float share =
          own == 0 ? 1 : shared / (shared + own + settings_.grave_bias * shared * own);
      mean += share * (amaf->mean(action) - mean);
    }
    if (settings_.minimax_weight == 0) return mean;
    const float minimax = reward_for(mover, tree_.detail(id).value);
    return child.visits == 0 && amaf == nullptr
               ? minimax
               : mean + settings_.minimax_weight * (minimax - mean);
  }

  // A node starts its own table once it is often visited, and lends it once that has filled.
  const Amaf* nearest_amaf(NodeId id, const Amaf* inherited) {
    std::uint32_t& table = tree_.detail(id).amaf_table;
    if (table == 0 && amaf_used_ < amaf_.size() &&
        (id == 0 || tree_[id].visits >= settings_.grave_visits)) {
      amaf_[amaf_used_] = {};
      table = ++amaf_used_;
    }
    const bool filled =
        table != 0 && (id == 0 || amaf_[table - 1].playouts >= settings_.grave_visits);
    return filled ? &amaf_[table - 1] : inherited;
  }

  void note_tree_moves(const Path& path) {
    actions_.clear();
    for (std::size_t i = 1; i < path.size(); ++i) {
      actions_.push_back(action_of(tree_[path[i]].move, tree_[path[i - 1]].mover));
    }
  }

  void learn(const Path& path, float reward) {
    simulator_.learn(actions_, reward);
    for (std::size_t i = 0; settings_.grave && i + 1 < path.size(); ++i) {
      const std::uint32_t table = tree_.detail(path[i]).amaf_table;
      if (table != 0) amaf_[table - 1].record(std::span(actions_).subspan(i), reward);
    }
  }

  void back_up(const Path& path, std::uint32_t visits, float reward) {
    Mover chooser = tree_[0].mover;
    for (const NodeId id : path) {
      tree_[id].add(visits, reward_for(chooser, reward));
      chooser = tree_[id].mover;
    }
    select_ahead(path);
    if (!settings_.solver && settings_.minimax_weight == 0) return;
    for (std::size_t i = path.size() - 1; i > 0; --i) {
      if (settings_.minimax_weight == 0 && !tree_[path[i]].proven) break;
      back_up_value(path[i - 1]);
    }
  }

  // A node is proven by one child that wins outright, or by all its children.
  void back_up_value(NodeId parent) {
    MctsNode& node = tree_[parent];
    float best = 0;
    bool all_proven = true;
    bool wins = false;
    for (NodeId id = node.first_child; id < node.first_child + node.children; ++id) {
      const bool proven = tree_[id].proven;
      all_proven = all_proven && proven;
      if (!proven && settings_.minimax_weight == 0) continue;
      const float value = reward_for(node.mover, tree_.detail(id).value);
      best = std::max(best, value);
      wins = wins || (proven && value >= 1);
    }
    node.proven = settings_.solver && (wins || all_proven);
    if (node.proven || !guide_) tree_.detail(parent).value = reward_for(node.mover, best);
  }

  const R& rules_;
  const MctsSettings& settings_;
  Simulator<R> simulator_;
  Endgames endgames_;
  ScratchArray<Amaf> amaf_;
  std::uint32_t amaf_used_ = 0;
  MctsTree<State> tree_;
  MctsTree<State> spare_;
  Lookahead<R> lookahead_;
  Urges urges_;
  bool informed_;
  int deepest_ = 0;
  std::vector<Path> paths_;
  std::vector<std::uint32_t> actions_;
  std::vector<State> starts_;
  std::vector<float> rewards_;
  std::optional<Guide<R>> guide_;
  std::vector<NodeId> waiting_;
};

}  // namespace pitlab::internal
