// Internal. The loop of Monte Carlo tree search. An iteration has the textbook's four steps, each
// in a file of its own: selection, expansion, simulation and backup. The loop is handed the rules
// that the steps follow. Rewards here are player 1's.
#pragma once

#include <pitlab/agents/search/mcts/amaf.hpp>
#include <pitlab/agents/search/mcts/backup.hpp>
#include <pitlab/agents/search/mcts/expansion.hpp>
#include <pitlab/agents/search/mcts/leaf_evaluation.hpp>
#include <pitlab/agents/search/mcts/selection.hpp>
#include <pitlab/agents/search/mcts/simulation.hpp>
#include <pitlab/agents/search/search_limit.hpp>

namespace pitlab::internal {

template <Rules R, EndgamesFor<R> Endgames = NoEndgames>
class MctsSearch {
  using State = typename R::State;

 public:
  // It takes every one of the `parts` but the rule for the final move.
  MctsSearch(const R& rules, const MctsSettings& settings, const Options& options,
             SearchParts& parts, const ToWholeState<R>& to_whole_state)
      : rules_(rules),
        settings_(settings),
        selection_rule_(std::move(parts.selection)),
        root_rule_(std::move(parts.root)),
        tree_(settings.tree_bytes(), settings.has_evaluator, settings.needs_variance),
        spare_tree_(settings.reuse ? settings.tree_bytes() : 0, settings.has_evaluator,
                    settings.needs_variance),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        grave_(rules, tree_, settings),
        textbook_(rules, tree_, settings, *selection_rule_),
        heuristic_(tree_, settings, *selection_rule_),
        simulation_(rules, settings, {rules, options, std::move(parts.evaluation), to_whole_state},
                    std::move(parts.playout), to_whole_state),
        expansion_(rules, tree_, settings, simulation_, endgames_),
        leaf_evaluation_(rules, tree_, std::move(parts.evaluator), to_whole_state),
        paths_(settings.leaves_per_batch) {}

  [[nodiscard]] const MctsTree<State>& tree() const { return tree_; }
  Endgames& endgames() { return endgames_; }
  [[nodiscard]] int max_depth() const { return max_depth_; }
  Simulation<R>& simulation() { return simulation_; }
  void clear_tree() { tree_.clear(); }

  // `seed` is for the rules. A root rule plans by the `limit`, which must outlive the search.
  void new_search(const State& root, const SearchLimit& limit, std::uint64_t seed) {
    limit_ = &limit;
    selection_rule_->new_search(combine(seed, kSelectionOption));
    simulation_.new_search(seed);
    textbook_.new_search();
    grave_.clear();
    max_depth_ = 0;
    if (!settings_.reuse || !reuse_subtree(root)) plant_root(root);
    if (root_rule_)
      root_rule_->new_search(tree_[kRootNode].child_count, combine(seed, kRootOption));
  }

  // The child that the root's rule would play, if there is such a rule.
  std::optional<NodeId> root_rules_move() {
    if (!root_rule_) return std::nullopt;
    return checked_root_child(root_rule_->final_move(root_statistics()));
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
    NodePath& path = paths_[0];
    const PrefetchedPlayout playout = tree_policy(path, rng);
    const bool prefetched = playout.ready && !tree_[path.back()].proven;
    const float reward =
        prefetched ? simulation_.margin_to_reward(playout.margin) : simulate(path, rng);
    back_up(path, /*new_visits=*/1, reward);
    return 1;
  }

 private:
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
  PrefetchedPlayout tree_policy(NodePath& path, Rng& rng) {
    path.assign(1, kRootNode);
    PrefetchedPlayout playout;
    const MoveStatistics* amaf = nullptr;
    NodeId node = kRootNode;
    while (!tree_[node].proven && expand(node)) {
      const NodeId parent = node;
      if (is_chance<R>(tree_[parent].mover)) {
        node = sample_outcome(parent, rng);
      } else if (by_textbook_ && (!root_rule_ || parent != kRootNode)) {
        node = textbook_.select(parent);
        if (tree_[node].visits == 0) playout = textbook_.draw_untried_move(parent, rng);
      } else {
        if (settings_.grave) amaf = grave_.reference_table(parent, amaf);
        node = root_rule_ && parent == kRootNode ? select_at_root()
                                                 : heuristic_.select(parent, amaf, rng);
      }
      path.push_back(node);
      if (tree_[node].visits > 0) continue;
      // Under implicit minimax, every child is initialised as it is allocated.
      if (!settings_.implicit_minimax()) expansion_.initialise(parent, node);
      if (!is_chance<R>(tree_[node].mover)) break;
    }
    max_depth_ = std::max(max_depth_, static_cast<int>(path.size()) - 1);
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

  // A proven child's mean is its exact value.
  std::span<const NodeStatistics> root_statistics() {
    const MctsNode& root = tree_[kRootNode];
    const std::span<NodeStatistics> children = statistics_.read(tree_, kRootNode);
    for (int i = 0; i < root.child_count; ++i) {
      const NodeId child = root.first_child + i;
      if (tree_[child].proven) children[i].mean = tree_.value_for(root.mover, child);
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
    const bool proven = tree_[path.back()].proven;
    float total = 0;
    for (int i = 0; i < settings_.playouts_per_leaf; ++i) {
      if (settings_.records_moves()) record_path_moves(path);
      const float reward =
          proven ? leaf.first_player_value : simulation_.play(leaf.state, rng, moves_made_);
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
  }

  void back_up(const NodePath& path, std::uint32_t new_visits, float reward) {
    back_up_reward(tree_, path, new_visits, reward);
    if (tree_.has_spreads()) back_up_spread(tree_, path, reward);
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
        add_virtual_loss(tree_, path);
        if (by_textbook_) textbook_.update(path);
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

  // If the last search's tree has `root`, keeps the subtree under it and returns true.
  bool reuse_subtree(const State& root) {
    const int max_plies_since_last_search = traits_of(rules_).has_chance ? 8 : 4;
    if (tree_.empty()) return false;
    const auto is_root = [&, hash = rules_.hash(root)](const State& state) {
      return rules_.hash(state) == hash;
    };
    const auto found = tree_.find(kRootNode, max_plies_since_last_search, is_root);
    if (!found) return false;
    spare_tree_.copy_subtree(tree_, *found);
    std::swap(tree_, spare_tree_);
    return true;
  }

  const R& rules_;
  const MctsSettings& settings_;
  bool by_textbook_ = settings_.tries_each_move_first();
  std::unique_ptr<Scorer> selection_rule_;
  std::unique_ptr<RootRule> root_rule_;  // Null if the selection rule chooses at the root too.
  const SearchLimit* limit_ = nullptr;
  MctsTree<State> tree_;
  MctsTree<State> spare_tree_;  // The pool that a reused subtree is copied into.
  Endgames endgames_;
  GraveTables<R> grave_;
  TextbookSelection<R> textbook_;
  HeuristicSelection<R> heuristic_;
  Simulation<R> simulation_;
  Expansion<R, Endgames> expansion_;
  LeafEvaluation<R> leaf_evaluation_;
  int max_depth_ = 0;

  // Buffers that are kept so that an iteration allocates nothing.
  ChildStatistics statistics_;
  std::vector<NodePath> paths_;
  std::vector<PlayerMove> moves_made_;
  std::vector<State> leaf_states_;
  std::vector<NodeId> leaves_;
  std::vector<float> rewards_;
};

}  // namespace pitlab::internal
