// Internal. The loop of Monte Carlo tree search. An iteration has the textbook's four steps, each
// in a file of its own: selection, expansion, simulation and backup. The loop is handed the rules
// that the steps follow. Rewards here are player 1's.
#pragma once

#include <pitlab/agents/search/mcts/backup.hpp>
#include <pitlab/agents/search/mcts/expansion.hpp>
#include <pitlab/agents/search/mcts/leaf_evaluation.hpp>
#include <pitlab/agents/search/mcts/memory.hpp>
#include <pitlab/agents/search/mcts/selection.hpp>
#include <pitlab/agents/search/mcts/simulation.hpp>
#include <pitlab/agents/search/search_limit.hpp>

namespace pitlab::internal {

template <Rules R, EndgamesFor<R> Endgames = NoEndgames>
class alignas(64) MctsSearch {  // Aligned, so that no two threads write to one cache line.
  using State = typename R::State;

 public:
  // It takes every one of the `parts` but the rule for the final move.
  MctsSearch(const R& rules, const MctsSettings& settings, const Options& options,
             MctsMemory<R>& memory, SearchParts& parts, const ToWholeState<R>& to_whole_state)
      : rules_(rules),
        settings_(settings),
        selection_rule_(std::move(parts.selection)),
        root_rule_(std::move(parts.root)),
        memory_(memory),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        textbook_(rules, tree_, settings, *selection_rule_),
        by_policy_(tree_, settings, *selection_rule_),
        heuristic_(tree_, settings, *selection_rule_),
        simulation_(rules, settings, {rules, options, std::move(parts.evaluation), to_whole_state},
                    std::move(parts.playout), to_whole_state),
        expansion_(rules, tree_, settings, simulation_, endgames_),
        leaf_evaluation_(rules, tree_, std::move(parts.evaluator), to_whole_state),
        paths_(settings.leaves_per_batch) {}

  Endgames& endgames() { return endgames_; }
  [[nodiscard]] int max_depth() const { return max_depth_; }
  [[nodiscard]] bool prefetches_playouts() {
    return by_textbook_ && textbook_.prefetcher().enabled();
  }
  Simulation<R>& simulation() { return simulation_; }

  // Each thread calls this for its own search. `seed` is for the rules.
  void new_search(std::uint64_t seed) {
    selection_rule_->new_search(combine(seed, kSelectionOption));
    simulation_.new_search(seed);
    textbook_.prefetcher().new_search();
    max_depth_ = 0;
  }

  // One thread calls this for all. A root rule plans by the `limit`, which must outlive the search.
  void set_root(const State& root, const SearchLimit& limit, std::uint64_t seed) {
    limit_ = &limit;
    grave_.clear();
    if (!settings_.reuse || !memory_.reuse_subtree(root)) plant_root(root);
    top_ = {kRootNode, tree_[kRootNode].mover};
    if (root_rule_)
      root_rule_->new_search(tree_[kRootNode].child_count, combine(seed, kRootOption));
  }

  // The child that the root's rule would play, if there is such a rule.
  std::optional<NodeId> root_rules_move() {
    if (!root_rule_) return std::nullopt;
    return checked_root_child(root_rule_->final_move(root_statistics()));
  }

  // The root rule's weight for each child. It is empty if there is no rule, or it has no policy.
  std::vector<double> root_rules_policy() {
    return root_rule_ ? root_rule_->policy(root_statistics()) : std::vector<double>();
  }

  // Runs one iteration, or a batch of at most `max_iterations`. Returns how many it ran.
  [[gnu::flatten]] int iterate(Rng& rng, std::uint64_t max_iterations) {
    tree_.reserve(paths_.size() * max_branching(rules_));  // A descent expands one player's node.
    if (settings_.has_evaluator || (settings_.light_playouts() && settings_.batched())) {
      const auto count =
          static_cast<int>(std::min<std::uint64_t>(max_iterations, settings_.leaves_per_batch));
      iterate_in_batch(rng, count);
      return count;
    }
    finish_iteration(paths_[0], tree_policy(paths_[0], rng), rng);
    return 1;
  }

  // The methods below are for SubtreeScheduler, which says when it calls each.

  // Descends from the root, and returns the path as far as a visited node that `ends_descent`
  // accepts. If it reaches a leaf first, it makes a whole iteration of that and returns null.
  template <class EndsDescent>
  [[gnu::noinline]] const NodePath* descend(Rng& rng, EndsDescent ends_descent) {
    top_ = {kRootNode, tree_[kRootNode].mover};
    NodePath& path = paths_[0];
    bool ended = false;
    const PrefetchedPlayout playout = tree_policy(path, rng, [&](NodeId id) {
      return ended = id != kRootNode && tree_[id].visits > 0 && ends_descent(id);
    });
    textbook_.prefetcher().drop_queued();
    if (ended) return &path;
    finish_iteration(path, playout, rng);
    return nullptr;
  }

  // A virtual loss counts a visit whose reward is not known yet as a loss, which steers other
  // descents elsewhere. A negative count takes some back.
  void add_virtual_losses(const NodePath& path, int count) {
    for (const NodeId id : path) tree_[id].update(count, /*reward=*/0);
    if (by_textbook_) textbook_.update(path);
  }

  // From now on, iterations start at `copy`, which stands in for the path's last node.
  void enter_subtree(const NodePath& path, NodeId copy) {
    top_ = {copy, tree_[path[path.size() - 2]].mover, static_cast<int>(path.size()) - 1};
    if (!settings_.grave) return;
    const MoveStatistics* amaf = nullptr;
    for (const NodeId id : std::span(path).first(path.size() - 1))
      amaf = grave_.reference_table(id, amaf);
    top_.amaf = &(amaf_above_ = *amaf);
    amaf_below_.clear();
  }

  void finish_subtree(Rng& rng) { textbook_.prefetcher().flush(rng); }

  void back_up_subtree(const NodePath& path, NodeId copy) {
    back_up_copy(tree_, path, copy);
    if (settings_.grave) grave_.add_above(path, amaf_below_);
    update_choices(path);
  }

 private:
  // The node at which iterations start, and what they need to know of the path to it.
  struct Top {
    NodeId node = kRootNode;
    Mover chooser = Mover::kFirst;
    int depth = 0;
    const MoveStatistics* amaf = nullptr;
  };

  struct ToLeaf {
    bool operator()(NodeId /*id*/) const { return false; }
  };

  // Simulation and backup.
  void finish_iteration(const NodePath& path, const PrefetchedPlayout& playout, Rng& rng) {
    const bool prefetched = playout.ready && !tree_[path.back()].proven;
    const float reward =
        prefetched ? simulation_.margin_to_reward(playout.margin) : simulate(path, rng);
    back_up(path, /*new_visits=*/1, reward);
  }

  void plant_root(const State& root) {
    tree_.reset(root, rules_.mover(root));
    if (settings_.has_evaluator) {
      leaf_evaluation_.evaluate(std::array{kRootNode});
    } else {
      expansion_.allocate_children(kRootNode);
    }
    if (tree_[kRootNode].child_count == 0)
      throw InputError("memory_mb is too small to hold even the moves of the root");
  }

  // Selection and expansion. The path ends at a new node of a player's, a proven one, or one that
  // cannot be expanded. Returns the playout from there, if it was prefetched.
  template <class EndsDescent = ToLeaf>
  PrefetchedPlayout tree_policy(NodePath& path, Rng& rng, EndsDescent ends_descent = {}) {
    path.assign(1, top_.node);
    PrefetchedPlayout playout;
    const MoveStatistics* amaf = top_.amaf;
    NodeId node = top_.node;
    while (!tree_[node].proven && !ends_descent(node) && expand(node)) {
      const NodeId parent = node;
      const bool by_root_rule = root_rule_ && parent == kRootNode;
      if (is_chance<R>(tree_[parent].mover)) {
        node = sample_outcome(parent, rng);
      } else if (by_textbook_ && !by_root_rule) {
        node = textbook_.select(parent);
        if (tree_[node].visits == 0) playout = textbook_.draw_untried_move(parent, rng);
      } else if (by_policy_.applies() && !by_root_rule) {
        node = by_policy_.select(parent);
      } else {
        if (settings_.grave) amaf = grave_.reference_table(parent, amaf);
        node = by_root_rule ? select_at_root() : heuristic_.select(parent, amaf, rng);
      }
      path.push_back(node);
      if (tree_[node].visits > 0) continue;
      // Under implicit minimax, every child is initialised as it is allocated.
      if (!settings_.implicit_minimax()) expansion_.initialise(parent, node);
      if (!is_chance<R>(tree_[node].mover)) break;
    }
    max_depth_ = std::max(max_depth_, top_.depth + static_cast<int>(path.size()) - 1);
    return playout;
  }

  // Returns whether the node has children now. With an Evaluator, a player's node gets them only
  // when it is evaluated.
  bool expand(NodeId id) {
    if (tree_[id].child_count > 0) return true;
    if (is_chance<R>(tree_[id].mover)) {
      tree_.reserve((paths_.size() + 1) * max_branching(rules_));
    } else if (settings_.has_evaluator) {
      return false;
    }
    return expansion_.allocate_children(id);
  }

  // The child for a move of chance, drawn with its true odds.
  NodeId sample_outcome(NodeId parent, Rng& rng) const {
    const State& state = tree_.data(parent).state;
    const Move move = random_move(rules_, state, rng);
    for (NodeId child = tree_[parent].first_child; child < tree_[parent].children_end(); ++child) {
      if (tree_[child].move == move) return child;
    }
    throw_breach(rules_, state, "`chance_move` gives a move that is not legal");
  }

  [[gnu::noinline]] NodeId select_at_root() {
    return checked_root_child(root_rule_->select(root_statistics(), limit_->expected_nodes()));
  }

  // A proven child's mean is its exact value. Where there are priors, an untried child has the
  // root's value.
  std::span<const NodeStatistics> root_statistics() {
    const MctsNode& root = tree_[kRootNode];
    const std::span<NodeStatistics> children = statistics_.read(tree_, kRootNode);
    for (int i = 0; i < root.child_count; ++i) {
      const NodeId child = root.first_child + i;
      if (tree_[child].proven) {
        children[i].mean = tree_.value_for(root.mover, child);
      } else if (tree_[child].visits == 0 && tree_.has_priors()) {
        children[i].mean = tree_.value_for(root.mover, kRootNode);
      }
    }
    return children;
  }

  [[nodiscard]] NodeId checked_root_child(int index) const {
    if (index < 0 || index >= tree_[kRootNode].child_count)
      throw RuleFailure("the root's rule chose " + std::to_string(index) + ", which is no child");
    return tree_[kRootNode].first_child + index;
  }

  // The mean reward of `playouts_per_leaf` playouts from the path's leaf.
  [[gnu::noinline]] float simulate(const NodePath& path, Rng& rng) {
    const auto& leaf = tree_.data(path.back());
    // Implicit minimax has evaluated a new leaf already, and a playout of no plies would repeat
    // that.
    const bool is_known = tree_[path.back()].proven ||
                          (settings_.implicit_minimax() && settings_.plays_no_playouts() &&
                           is_player(tree_[path.back()].mover));
    float total = 0;
    for (int i = 0; i < settings_.playouts_per_leaf; ++i) {
      if (settings_.records_moves()) record_path_moves(path);
      const float reward =
          is_known ? leaf.first_player_value : simulation_.play(leaf.state, rng, moves_made_);
      if (settings_.records_moves()) update_move_statistics(path, reward);
      total += reward;
    }
    return total / static_cast<float>(settings_.playouts_per_leaf);
  }

  // Starts `moves_made_` with the players' moves on the path. The playout adds its own after them.
  void record_path_moves(const NodePath& path) {
    moves_made_.clear();
    for (std::size_t depth = 1; depth < path.size(); ++depth) {
      const Mover mover = tree_[path[depth - 1]].mover;
      if (!is_chance<R>(mover)) moves_made_.push_back({tree_[path[depth]].move, mover});
    }
  }

  void update_move_statistics(const NodePath& path, float reward) {
    simulation_.update_policy(moves_made_, reward);
    if (settings_.grave) grave_.update(path, moves_made_, reward);
    if (top_.amaf == nullptr) return;
    amaf_above_.update(moves_made_, reward);
    amaf_below_.update(moves_made_, reward);
  }

  void back_up(const NodePath& path, int new_visits, float reward) {
    back_up_reward(tree_, path, top_.chooser, new_visits, reward);
    if (tree_.has_spreads()) back_up_spread(tree_, path, top_.chooser, reward);
    update_choices(path);
  }

  void update_choices(const NodePath& path) {
    if (by_textbook_) textbook_.update(path);
    if (settings_.solver || settings_.implicit_minimax())
      back_up_minimax<R>(tree_, path, settings_);
  }

  // Selects `count` leaves, values them all at once, and backs up their rewards.
  [[gnu::noinline]] void iterate_in_batch(Rng& rng, int count) {
    leaves_.clear();
    for (int i = 0; i < count; ++i) {
      NodePath& path = paths_[leaves_.size()];
      tree_policy(path, rng);
      if (tree_[path.back()].proven) {
        back_up(path, /*new_visits=*/1, tree_.data(path.back()).first_player_value);
      } else if (is_chance<R>(tree_[path.back()].mover)) {
        // The tree is full, and an Evaluator values only the players' positions.
        back_up(path, /*new_visits=*/1, simulate(path, rng));
      } else {
        add_virtual_losses(path, 1);
        leaves_.push_back(path.back());
      }
    }
    if (!leaves_.empty()) value_leaves(rng);
    for (std::size_t i = 0; i < leaves_.size(); ++i)
      back_up(paths_[i], /*new_visits=*/0, rewards_[i]);
  }

  // Sets `rewards_` for `leaves_`, by the Evaluator or by playouts in the game's vector kernel.
  void value_leaves(Rng& rng) {
    if (settings_.has_evaluator) {
      leaf_evaluation_.evaluate(leaves_);
      rewards_.clear();
      for (const NodeId leaf : leaves_) rewards_.push_back(tree_.data(leaf).first_player_value);
    } else {
      leaf_states_.clear();
      for (const NodeId leaf : leaves_) leaf_states_.push_back(tree_.data(leaf).state);
      simulation_.play_batch(leaf_states_, rng, rewards_);
    }
  }

  const R& rules_;
  const MctsSettings& settings_;
  bool by_textbook_ = settings_.tries_each_move_first();
  std::unique_ptr<Scorer> selection_rule_;
  std::unique_ptr<RootRule> root_rule_;  // Null if the selection rule chooses at the root too.
  const SearchLimit* limit_ = nullptr;
  MctsMemory<R>& memory_;
  MctsTree<State>& tree_ = memory_.tree;
  GraveTables<R>& grave_ = memory_.grave;
  Endgames endgames_;
  TextbookSelection<R> textbook_;
  PolicySelection<R> by_policy_;
  HeuristicSelection<R> heuristic_;
  Simulation<R> simulation_;
  Expansion<R, Endgames> expansion_;
  LeafEvaluation<R> leaf_evaluation_;
  int max_depth_ = 0;
  Top top_;
  // Under GRAVE in a subtree: a copy of the reference table above it, and the playouts made in it.
  MoveStatistics amaf_above_{settings_.grave ? traits_of(rules_).move_codes : 0};
  MoveStatistics amaf_below_ = amaf_above_;

  // Buffers that are kept so that an iteration allocates nothing.
  ChildStatistics statistics_;
  std::vector<NodePath> paths_;
  std::vector<PlayerMove> moves_made_;
  std::vector<State> leaf_states_;
  std::vector<NodeId> leaves_;
  std::vector<float> rewards_;
};

}  // namespace pitlab::internal
