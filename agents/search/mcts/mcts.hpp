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
    Evaluation<R>::declare(description.options);
    return description;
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
        settings_(options, several_rounds(game), true),
        search_(search_rules(game), settings_, options, std::move(evaluator),
                [&](const State& state) {
                  if constexpr (HasRounds<G>) {
                    G::set_round_state(root_, state);
                    return AnyState::of(root_);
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
    root_ = game_state;
    const State state = search_state(game_, game_state);
    // The tree cannot tell a quick win from a slow one, so in a solved ending the tables choose.
    if (const auto known = table_move(search_rules(game_), search_.endgames(), state, rng_)) {
      return {known->move, search_.reward(known->verdict.margin), {known->move}};
    }
    // This keeps the 32-bit visit counts from overflowing, even in a reused tree.
    constexpr std::uint64_t kMaxIterations = 1'000'000'000;
    Budget budget = turn.budget.value_or(settings_.budget);
    // MCTS has no depth limit, so a budget of depth alone is replaced by the agent's own.
    if (budget.depth > 0 && !limits_more_than_depth(budget)) budget = settings_.budget;
    if (budget.nodes == 0 || budget.nodes > kMaxIterations) budget.nodes = kMaxIterations;
    const bool slow_iterations = settings_.batch_playouts > 1 || settings_.has_evaluator;
    SearchLimit limit(budget, slow_iterations ? 1 : 4);
    search_.new_search(state);
    const auto& tree = search_.tree();

    Decision decision;
    while (!tree[kRootNode].proven && !limit.reached(decision.nodes)) {
      decision.nodes += search_.iterate(rng_, budget.nodes - decision.nodes);
    }
    const NodeId best = final_choice(kRootNode);
    decision.move = tree[best].move;
    decision.value = value_for(best, tree[kRootNode].mover);
    decision.depth = search_.max_depth();
    for (NodeId id = kRootNode; tree[id].child_count > 0;) {
      id = final_choice(id);
      decision.line.push_back(tree[id].move);
    }
    decision.visits.reserve(tree[kRootNode].child_count);
    for (const MctsNode& child :
         std::span(&tree[tree[kRootNode].first_child], tree[kRootNode].child_count))
      decision.visits.emplace_back(child.move, child.visits);
    decision.policy = visit_shares(decision);
    return decision;
  }

 private:
  // Each move's share of the root's visits. If the root is proven, the chosen move has it all.
  [[nodiscard]] std::vector<std::pair<Move, double>> visit_shares(const Decision& decision) const {
    double total = 0;
    for (const auto& [move, visits] : decision.visits) total += visits;
    if (search_.tree()[kRootNode].proven || total == 0) return {{decision.move, 1}};
    std::vector<std::pair<Move, double>> shares;
    shares.reserve(decision.visits.size());
    for (const auto& [move, visits] : decision.visits) shares.emplace_back(move, visits / total);
    return shares;
  }

  static bool several_rounds([[maybe_unused]] const G& game) {
    if constexpr (HasRounds<G>) return game.max_rounds() > 1;
    return false;
  }

  [[nodiscard]] float value_for(NodeId id, Mover player) const {
    const auto& tree = search_.tree();
    return tree[id].proven ? reward_for(player, tree.data(id).value) : tree[id].mean_reward;
  }

  // The most visited child, with ties going to the better value. Proofs come before visits: a
  // proven node takes its best proven child, and under `solver` a proven loss is the last resort.
  [[nodiscard]] NodeId final_choice(NodeId parent) const {
    const auto& tree = search_.tree();
    const MctsNode& node = tree[parent];
    const auto rank = [&](NodeId id) {
      const float value = value_for(id, node.mover);
      float proof = 0.5F;
      if (node.proven) proof = tree[id].proven ? value : -1;
      if (!node.proven && settings_.solver && tree[id].proven && value <= 0) proof = 0;
      return std::tuple(proof, tree[id].visits, value);
    };
    NodeId best = node.first_child;
    for (NodeId id = best + 1; id < node.first_child + node.child_count; ++id) {
      if (rank(id) > rank(best)) best = id;
    }
    return best;
  }

  const G& game_;
  MctsSettings settings_;
  typename G::State root_ = game_.start();
  MctsSearch<R, Endgames> search_;
  Rng rng_;
};

}  // namespace pitlab::internal
