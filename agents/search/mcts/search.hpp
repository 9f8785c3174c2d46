// Internal. The loop of Monte Carlo tree search. An iteration has the textbook's four steps, each
// in a file of its own: selection, expansion, simulation and backup.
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
  using Amaf = AmafTable<R::kMoveCodes>;

 public:
  MctsSearch(const R& rules, const MctsSettings& settings, const Options& options,
             std::unique_ptr<Evaluator> evaluator = {},
             typename LeafEvaluation<R>::ToGameState to_game_state = {})
      : rules_(rules),
        settings_(settings),
        tree_(settings.tree_bytes(), settings.has_evaluator),
        spare_tree_(settings.reuse ? settings.tree_bytes() : 0, settings.has_evaluator),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        grave_(tree_, settings.amaf_table_count(sizeof(Amaf)), settings.grave_visits),
        uct_(rules, tree_, settings.exploration, settings.light_playouts() && !settings.batched()),
        heuristic_(tree_, settings),
        simulation_(rules, settings, options),
        expansion_(rules, tree_, settings, simulation_, endgames_),
        leaf_evaluation_(rules, tree_, std::move(evaluator), std::move(to_game_state)),
        paths_(settings.batch_leaves) {}

  [[nodiscard]] const MctsTree<State>& tree() const { return tree_; }
  Endgames& endgames() { return endgames_; }
  [[nodiscard]] int max_depth() const { return max_depth_; }
  [[nodiscard]] float reward(int margin) const { return simulation_.reward(margin); }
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
      expansion_.expand(kRootNode);
    }
  }

  // Runs one iteration, or a batch of at most `max_iterations`. Returns how many it ran.
  [[gnu::flatten]] int iterate(Rng& rng, std::uint64_t max_iterations) {
    const auto leaves =
        static_cast<int>(std::min<std::uint64_t>(max_iterations, settings_.batch_leaves));
    if (settings_.has_evaluator) return iterate_with_evaluator(leaves);
    if (settings_.light_playouts() && settings_.batched()) return iterate_in_batch(rng, leaves);
    NodePath& path = paths_[0];
    const PrefetchedPlayout playout = tree_policy(path, rng);
    const bool is_played = playout.ready && !tree_[path.back()].proven;
    const float reward = is_played ? simulation_.reward(playout.margin) : simulate(path, rng);
    back_up(path, 1, reward);
    return 1;
  }

 private:
  // Selection and expansion. The path ends at a new node, a proven one, or one that the tree has
  // no room to expand. Returns the playout from there, if it was prefetched.
  PrefetchedPlayout tree_policy(NodePath& path, Rng& rng) {
    path.assign(1, kRootNode);
    PrefetchedPlayout playout;
    const Amaf* amaf = nullptr;
    NodeId node = kRootNode;
    while (!tree_[node].proven) {
      if (!expansion_.expand(node)) break;
      const NodeId parent = node;
      if (settings_.grave) amaf = grave_.reference_table(parent, amaf);
      node = plain_uct_ ? uct_.select(parent) : heuristic_.select(parent, amaf, rng);
      path.push_back(node);
      if (tree_[node].visits > 0) continue;
      if (plain_uct_) playout = uct_.draw_untried_move(parent, rng);
      // Under implicit minimax, `expand` has initialised every child already.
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

  // The mean reward of `batch_playouts` playouts from the path's leaf.
  [[gnu::noinline]] float simulate(const NodePath& path, Rng& rng) {
    const auto& leaf = tree_.data(path.back());
    const bool proven = tree_[path.back()].proven;
    float total = 0;
    for (int i = 0; i < settings_.batch_playouts; ++i) {
      if (settings_.uses_amaf()) collect_actions(path);
      const float reward = proven ? leaf.value : simulation_.play(leaf.state, rng, actions_);
      if (settings_.uses_amaf()) update_amaf(path, reward);
      total += reward;
    }
    return total / static_cast<float>(settings_.batch_playouts);
  }

  // Starts `actions_` with the moves of the path. The playout adds its own after them.
  void collect_actions(const NodePath& path) {
    actions_.clear();
    for (std::size_t depth = 1; depth < path.size(); ++depth)
      actions_.push_back(action_of(tree_[path[depth]].move, tree_[path[depth - 1]].mover));
  }

  void update_amaf(const NodePath& path, float reward) {
    if (settings_.mast) simulation_.update_mast(actions_, reward);
    if (settings_.grave) grave_.update(path, actions_, reward);
  }

  void back_up(const NodePath& path, std::uint32_t visits, float reward) {
    back_up_reward(tree_, path, visits, reward);
    if (plain_uct_) uct_.update(path);
    if (settings_.solver || settings_.implicit_minimax()) back_up_minimax(tree_, path, settings_);
  }

  // Selects several leaves, and plays out from them all at once in the game's vector kernel.
  [[gnu::noinline]] int iterate_in_batch(Rng& rng, int leaves) {
    leaf_states_.clear();
    for (int i = 0; i < leaves; ++i) {
      NodePath& path = paths_[leaf_states_.size()];
      tree_policy(path, rng);
      if (tree_[path.back()].proven) {
        back_up(path, 1, tree_.data(path.back()).value);
      } else {
        add_virtual_loss(tree_, path);
        if (plain_uct_) uct_.update(path);
        leaf_states_.push_back(tree_.data(path.back()).state);
      }
    }
    if (!leaf_states_.empty()) simulation_.play_batch(leaf_states_, rng, rewards_);
    for (std::size_t i = 0; i < leaf_states_.size(); ++i) back_up(paths_[i], 0, rewards_[i]);
    return leaves;
  }

  // Selects several leaves, and hands them all to the Evaluator at once.
  [[gnu::noinline]] int iterate_with_evaluator(int leaves) {
    leaf_ids_.clear();
    for (int i = 0; i < leaves; ++i) {
      NodePath& path = paths_[leaf_ids_.size()];
      puct_tree_policy(path);
      if (tree_[path.back()].proven) {
        back_up(path, 1, tree_.data(path.back()).value);
      } else {
        add_virtual_loss(tree_, path);
        leaf_ids_.push_back(path.back());
      }
    }
    if (!leaf_ids_.empty()) leaf_evaluation_.evaluate(leaf_ids_);
    for (std::size_t i = 0; i < leaf_ids_.size(); ++i)
      back_up(paths_[i], 0, tree_.data(leaf_ids_[i]).value);
    return leaves;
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
  bool plain_uct_ = !settings_.grave && !settings_.implicit_minimax();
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
  std::vector<Action> actions_;
  std::vector<State> leaf_states_;
  std::vector<NodeId> leaf_ids_;
  std::vector<float> rewards_;
};

}  // namespace pitlab::internal
