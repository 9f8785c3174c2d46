// Internal. What the threads of MCTS share, and what one search hands on to the next.
#pragma once

#include <pitlab/agents/search/mcts/amaf.hpp>

namespace pitlab::internal {

template <Rules R>
class MctsMemory {
  using State = typename R::State;

 public:
  MctsMemory(const R& rules, const MctsSettings& settings)
      : tree(settings.tree_bytes(), settings.has_priors(), settings.needs_variance,
             settings.threads),
        grave(rules, tree, settings),
        rules_(rules),
        spare_tree_(settings.reuse ? settings.tree_bytes() : 0, settings.has_priors(),
                    settings.needs_variance, settings.threads) {}

  // If the last search's tree has `root`, keeps the subtree under it and returns true.
  bool reuse_subtree(const State& root) {
    const int max_plies_since_last_search = traits_of(rules_).has_chance ? 8 : 4;
    if (tree.empty()) return false;
    const auto is_root = [&, hash = rules_.hash(root)](const State& state) {
      return rules_.hash(state) == hash;
    };
    const auto found = tree.find(kRootNode, max_plies_since_last_search, is_root);
    if (!found) return false;
    spare_tree_.copy_subtree(tree, *found);
    std::swap(tree, spare_tree_);
    return true;
  }

  MctsTree<State> tree;
  GraveTables<R> grave;

 private:
  const R& rules_;
  MctsTree<State> spare_tree_;  // The pool that a reused subtree is copied into.
};

}  // namespace pitlab::internal
