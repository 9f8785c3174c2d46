// Internal. The loop of Monte Carlo tree search. An iteration has the textbook's four steps, each
// in a file of its own: selection, expansion, simulation and backup. Rewards here are player 1's.
#pragma once

#include <pitlab/agents/search/mcts/backup.hpp>
#include <pitlab/agents/search/mcts/expansion.hpp>
#include <pitlab/agents/search/mcts/leaf_evaluation.hpp>
#include <pitlab/agents/search/mcts/selection.hpp>
#include <pitlab/agents/search/mcts/simulation.hpp>

namespace pitlab::internal {

template <Rules R, EndgamesFor<R> Endgames = NoEndgames>
class MctsSearch {
  using State = typename R::State;
  using AmafTable = MoveStatistics<R::kMoveCodes>;

 public:
  MctsSearch(const R& rules, const MctsSettings& settings, const Options& options,
             std::unique_ptr<Evaluator> evaluator = {},
             typename LeafEvaluation<R>::ToGameState to_game_state = {})
      : rules_(rules),
        settings_(settings),
        tree_(settings.tree_bytes(), settings.has_evaluator),
        spare_tree_(settings.reuse ? settings.tree_bytes() : 0, settings.has_evaluator),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        grave_(tree_, settings.amaf_table_count(sizeof(AmafTable)), settings.grave_visits),
        uct_(rules, tree_, settings.exploration,
             /*prefetch=*/settings.light_playouts() && !settings.batched()),
        heuristic_(tree_, settings),
        simulation_(rules, settings, options),
        expansion_(rules, tree_, settings, simulation_, endgames_),
        leaf_evaluation_(rules, tree_, std::move(evaluator), std::move(to_game_state)),
        paths_(settings.leaves_per_batch) {}

  [[nodiscard]] const MctsTree<State>& tree() const { return tree_; }
  Endgames& endgames() { return endgames_; }
  [[nodiscard]] int max_depth() const { return max_depth_; }
  [[nodiscard]] const Simulation<R>& simulation() const { return simulation_; }
  void clear_tree() { tree_.clear(); }

  void new_search(const State& root) {
    simulation_.new_search();
    uct_.new_search();
    grave_.clear();
    max_depth_ = 0;
    if (settings_.reuse && reuse_subtree(root)) return;
    tree_.reset(root, rules_.mover(root));
    if (settings_.has_evaluator) {
      leaf_evaluation_.evaluate(std::array{kRootNode});
    } else {
      expansion_.allocate_children(kRootNode);
    }
  }

  // Runs one iteration, or a batch of at most `max_iterations`. Returns how many it ran.
  [[gnu::flatten]] int iterate(Rng& rng, std::uint64_t max_iterations) {
    tree_.reserve(paths_.size() * MoveList::kCapacity);  // Each descent expands one node at most.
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
  // Selection and expansion. The path ends at a new node, a proven one, or one that the tree has
  // no room to expand. Returns the playout from there, if it was prefetched.
  PrefetchedPlayout tree_policy(NodePath& path, Rng& rng) {
    path.assign(1, kRootNode);
    PrefetchedPlayout playout;
    const AmafTable* amaf = nullptr;
    NodeId node = kRootNode;
    while (!tree_[node].proven) {
      if (!expansion_.allocate_children(node)) break;
      const NodeId parent = node;
      if (settings_.grave) amaf = grave_.reference_table(parent, amaf);
      node = plain_uct_ ? uct_.select(parent) : heuristic_.select(parent, amaf, rng);
      path.push_back(node);
      if (tree_[node].visits > 0) continue;
      if (plain_uct_) playout = uct_.draw_untried_move(parent, rng);
      // Under implicit minimax, every child is initialised as it is allocated.
      if (!settings_.implicit_minimax()) expansion_.initialise(parent, node);
      break;
    }
    max_depth_ = std::max(max_depth_, static_cast<int>(path.size()) - 1);
    return playout;
  }

  // Selection by priors. The path ends at a node that is proven, or has not been evaluated.
  void puct_tree_policy(NodePath& path) {
    path.assign(1, kRootNode);
    while (!tree_[path.back()].proven && tree_[path.back()].child_count > 0) {
      const NodeId parent = path.back();
      path.push_back(select_by_puct(tree_, parent, settings_.exploration));
      if (tree_[path.back()].visits == 0) expansion_.initialise(parent, path.back());
    }
    max_depth_ = std::max(max_depth_, static_cast<int>(path.size()) - 1);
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

  // Starts `moves_made_` with the moves of the path. The playout adds its own after them.
  void record_path_moves(const NodePath& path) {
    moves_made_.clear();
    for (std::size_t depth = 1; depth < path.size(); ++depth)
      moves_made_.push_back(player_move(tree_[path[depth]].move, tree_[path[depth - 1]].mover));
  }

  void update_move_statistics(const NodePath& path, float reward) {
    if (settings_.mast) simulation_.update_mast(moves_made_, reward);
    if (settings_.grave) grave_.update(path, moves_made_, reward);
  }

  void back_up(const NodePath& path, std::uint32_t new_visits, float reward) {
    back_up_reward(tree_, path, new_visits, reward);
    if (plain_uct_) uct_.update(path);
    if (settings_.solver || settings_.implicit_minimax()) back_up_minimax(tree_, path, settings_);
  }

  // Selects `count` leaves, values them all at once, and backs up their rewards.
  [[gnu::noinline]] void iterate_in_batch(Rng& rng, int count) {
    leaves_.clear();
    for (int i = 0; i < count; ++i) {
      NodePath& path = paths_[leaves_.size()];
      if (settings_.has_evaluator) {
        puct_tree_policy(path);
      } else {
        tree_policy(path, rng);
      }
      if (tree_[path.back()].proven) {
        back_up(path, /*new_visits=*/1, tree_.data(path.back()).first_player_value);
      } else {
        add_virtual_loss(tree_, path);
        if (plain_uct_) uct_.update(path);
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
    constexpr int kMaxPliesSinceLastSearch = 4;
    if (tree_.empty()) return false;
    const auto is_root = [&, hash = rules_.hash(root)](const State& state) {
      return rules_.hash(state) == hash;
    };
    const auto found = tree_.find(kRootNode, kMaxPliesSinceLastSearch, is_root);
    if (!found) return false;
    spare_tree_.copy_subtree(tree_, *found);
    std::swap(tree_, spare_tree_);
    return true;
  }

  const R& rules_;
  const MctsSettings& settings_;
  bool plain_uct_ = !settings_.grave && !settings_.implicit_minimax() && !settings_.has_evaluator;
  MctsTree<State> tree_;
  MctsTree<State> spare_tree_;  // The pool that a reused subtree is copied into.
  Endgames endgames_;
  GraveTables<R> grave_;
  UctSelection<R> uct_;
  HeuristicSelection<R> heuristic_;
  Simulation<R> simulation_;
  Expansion<R, Endgames> expansion_;
  LeafEvaluation<R> leaf_evaluation_;
  int max_depth_ = 0;

  // Buffers that are kept so that an iteration allocates nothing.
  std::vector<NodePath> paths_;
  std::vector<PlayerMove> moves_made_;
  std::vector<State> leaf_states_;
  std::vector<NodeId> leaves_;
  std::vector<float> rewards_;
};

}  // namespace pitlab::internal
