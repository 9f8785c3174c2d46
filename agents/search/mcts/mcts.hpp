// Internal. The agent `mcts`. It runs iterations until its budget is spent, and then picks a move.
#pragma once

#include <pitlab/agents/search/mcts/search.hpp>
#include <pitlab/agents/search/search_limit.hpp>

#include <tuple>

namespace pitlab::internal {

template <Game G, class Endgames>
class MctsAgent {
  using R = SearchRules<G>;
  using State = typename R::State;

 public:
  static Description describe() {
    Description description = MctsSettings::describe();
    declare_endgames<Endgames>(description.options);
    for (const Option& option : Evaluation<R>::options())
      description.options.push_back(MctsSettings::for_evaluation(option));
    return description;
  }

  // The values that options come to in this rule set, for judging what others depend on.
  static Settings settings_in_effect(const G& game, const Options& options) {
    const bool by_margin =
        HasMargin<R> && MctsSettings(options, several_rounds(game)).margin_reward;
    return {{"reward", by_margin ? "margin" : "win"}};
  }

  MctsAgent(const G& game, const Options& options)
      : game_(game),
        settings_(options, several_rounds(game)),
        search_(search_rules(game), settings_, options) {}

  // An Evaluator sees whole positions. In a game of rounds, the search holds only a round, so the
  // game must be able to put that round back into the match.
  MctsAgent(const G& game, const Options& options, std::unique_ptr<Evaluator> evaluator) requires(
      !HasRounds<G> ||
      requires(typename G::State whole, State round) { G::set_round_state(whole, round); })
      : game_(game),
        settings_(options, several_rounds(game), /*has_evaluator=*/true),
        search_(search_rules(game), settings_, options, std::move(evaluator),
                [&](const State& state) {
                  if constexpr (HasRounds<G>) {
                    G::set_round_state(match_state_, state);
                    return AnyState::of(match_state_);
                  }
                  return AnyState::of(state);
                }) {}
  MctsAgent(const MctsAgent&) = delete;
  MctsAgent& operator=(const MctsAgent&) = delete;

  void new_game(std::uint64_t seed) {
    rng_ = Rng(seed);
    search_.clear_tree();
  }

  Decision choose(const typename G::State& game_state, const Turn& turn) {
    match_state_ = game_state;
    const State state = search_state(game_, game_state);
    // The tree cannot tell a quick win from a slow one, so in a solved ending the tables choose.
    if (const auto known = table_move(search_rules(game_), search_.endgames(), state, rng_)) {
      return {
          known->move, search_.simulation().margin_to_reward(known->verdict.margin), {known->move}};
    }
    const Budget budget = budget_for(turn);
    const bool slow_iterations = settings_.playouts_per_leaf > 1 || settings_.has_evaluator;
    SearchLimit limit(budget, /*nodes_between_checks=*/slow_iterations ? 1 : 4);
    search_.new_search(state);
    std::uint64_t iterations = 0;
    while (!tree_[kRootNode].proven && !limit.reached(iterations))
      iterations += search_.iterate(rng_, budget.nodes - iterations);
    return decision_after(iterations);
  }

 private:
  [[nodiscard]] Budget budget_for(const Turn& turn) const {
    // This limit keeps the 32-bit visit counts from overflowing, even in a reused tree.
    constexpr std::uint64_t kMaxIterations = 1'000'000'000;
    Budget budget = turn.budget.value_or(settings_.budget);
    // MCTS has no depth limit, so a budget of depth alone is replaced by the agent's own.
    if (budget.depth > 0 && !limits_more_than_depth(budget)) budget = settings_.budget;
    if (budget.nodes == 0 || budget.nodes > kMaxIterations) budget.nodes = kMaxIterations;
    return budget;
  }

  [[nodiscard]] Decision decision_after(std::uint64_t iterations) const {
    const MctsNode& root = tree_[kRootNode];
    const NodeId best = final_choice(kRootNode);
    Decision decision{
        tree_[best].move, best_estimate(root.mover, best), {}, iterations, search_.max_depth()};
    for (NodeId id = kRootNode; tree_[id].child_count > 0;) {
      id = final_choice(id);
      decision.line.push_back(tree_[id].move);
    }
    decision.visits.reserve(root.child_count);
    for (NodeId child = root.first_child; child < root.children_end(); ++child)
      decision.visits.emplace_back(tree_[child].move, tree_[child].visits);
    decision.policy = visit_shares(decision);
    return decision;
  }

  // Each move's share of the root's visits. If the root is proven, the chosen move has it all.
  [[nodiscard]] std::vector<std::pair<Move, double>> visit_shares(const Decision& decision) const {
    double total = 0;
    for (const auto& [move, visits] : decision.visits) total += visits;
    if (tree_[kRootNode].proven || total == 0) return {{decision.move, 1}};
    std::vector<std::pair<Move, double>> shares;
    shares.reserve(decision.visits.size());
    for (const auto& [move, visits] : decision.visits) shares.emplace_back(move, visits / total);
    return shares;
  }

  static bool several_rounds([[maybe_unused]] const G& game) {
    if constexpr (HasRounds<G>) return game.max_rounds() > 1;
    return false;
  }

  // A child's exact value if it is proven, and otherwise its mean reward.
  [[nodiscard]] float best_estimate(Mover chooser, NodeId child) const {
    return tree_[child].proven ? tree_.value_for(chooser, child) : tree_[child].mean_reward;
  }

  // The most visited child, with ties going to the better value. Proofs come before visits: a
  // proven node takes its best proven child, and under `solver` a proven loss is the last resort.
  [[nodiscard]] NodeId final_choice(NodeId parent) const {
    const MctsNode& node = tree_[parent];
    const auto preference = [&](NodeId id) {
      const MctsNode& child = tree_[id];
      const float value = best_estimate(node.mover, id);
      if (node.proven) return std::tuple(child.proven ? value : -1, child.visits, value);
      const bool proven_loss = settings_.solver && child.proven && value <= 0;
      return std::tuple(proven_loss ? -1.0F : 0.0F, child.visits, value);
    };
    NodeId best = node.first_child;
    for (NodeId id = best + 1; id < node.children_end(); ++id) {
      if (preference(id) > preference(best)) best = id;
    }
    return best;
  }

  const G& game_;
  MctsSettings settings_;
  typename G::State match_state_ = game_.start();  // What the Evaluator's rounds are put into.
  MctsSearch<R, Endgames> search_;
  const MctsTree<State>& tree_ = search_.tree();
  Rng rng_;
};

}  // namespace pitlab::internal
