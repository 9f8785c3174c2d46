// Internal. The agent `mcts`: spends the budget, then reads the move from the tree.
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

  // The evaluator sees whole positions, so a match must be able to take a round back in.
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
    search_.forget();
  }

  Decision choose(const typename G::State& game_state, const Turn& turn) {
    root_ = game_state;
    const State state = search_state(game_, game_state);
    // In a solved ending every win looks alike to the tree, so the tables pick the quickest.
    if (const auto known = table_move(search_rules(game_), search_.endgames(), state, rng_)) {
      return {known->move, search_.reward(known->verdict.margin), {known->move}};
    }
    // Visit counts have 32 bits, and a reused tree brings its own.
    constexpr std::uint64_t kMostIterations = 1'000'000'000;
    Budget budget = turn.budget.value_or(settings_.budget);
    // A depth alone means nothing here.
    if (budget.depth > 0 && !limits_more_than_depth(budget)) budget = settings_.budget;
    if (budget.nodes == 0 || budget.nodes > kMostIterations) budget.nodes = kMostIterations;
    SearchLimit limit(budget, settings_.batch_playouts > 1 || search_.guided() ? 1 : 4);
    search_.begin(state);
    const auto& tree = search_.tree();

    Decision decision;
    while (!tree[0].proven && !limit.reached(decision.nodes)) {
      decision.nodes += search_.iterate(rng_, budget.nodes - decision.nodes);
    }
    const NodeId best = best_child(0);
    decision.move = tree[best].move;
    decision.value = worth(best, tree[0].mover);
    decision.depth = search_.deepest();
    for (NodeId id = 0; tree[id].children > 0;) {
      id = best_child(id);
      decision.line.push_back(tree[id].move);
    }
    decision.visits.reserve(tree[0].children);
    for (const MctsNode& child : std::span(&tree[tree[0].first_child], tree[0].children))
      decision.visits.emplace_back(child.move, child.visits);
    decision.policy = visit_shares(decision);
    return decision;
  }

 private:
  // A proof ends the search, whatever the visits say.
  [[nodiscard]] std::vector<std::pair<Move, double>> visit_shares(const Decision& decision) const {
    double total = 0;
    for (const auto& [move, visits] : decision.visits) total += visits;
    if (search_.tree()[0].proven || total == 0) return {{decision.move, 1}};
    std::vector<std::pair<Move, double>> shares;
    shares.reserve(decision.visits.size());
    for (const auto& [move, visits] : decision.visits) shares.emplace_back(move, visits / total);
    return shares;
  }

  static bool several_rounds([[maybe_unused]] const G& game) {
    if constexpr (HasRounds<G>) return game.max_rounds() > 1;
    return false;
  }

  [[nodiscard]] float worth(NodeId id, Mover chooser) const {
    const auto& tree = search_.tree();
    return tree[id].proven ? reward_for(chooser, tree.detail(id).value) : tree[id].mean;
  }

  // The most visited, ties going to the better mean. Under `solver`, proofs come first.
  [[nodiscard]] NodeId best_child(NodeId parent) const {
    const auto& tree = search_.tree();
    const MctsNode& node = tree[parent];
    const auto rank = [&](NodeId id) {
      const float value = worth(id, node.mover);
      float proof = 0.5F;
      if (node.proven) proof = tree[id].proven ? value : -1;
      if (!node.proven && settings_.solver && tree[id].proven && value <= 0) proof = 0;
      return std::tuple(proof, tree[id].visits, value);
    };
    NodeId best = node.first_child;
    for (NodeId id = best + 1; id < node.first_child + node.children; ++id) {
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
