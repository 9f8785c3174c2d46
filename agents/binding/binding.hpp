// Internal. The Registry's templates, which compile the stock searches and a solver for a game.
// They are apart from stock.hpp so that one game's module need not include the other games.
#pragma once

#include <pitlab/agents/binding/stock_game.hpp>
#include <pitlab/agents/registry.hpp>
#include <pitlab/agents/search/alphabeta/alphabeta.hpp>
#include <pitlab/agents/search/mcts/mcts.hpp>
#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/agents/solvers/search_solver.hpp>
#include <pitlab/agents/solvers/solver_adapter.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>

namespace pitlab {
namespace internal {

// Implements Agent for an agent that is compiled for the game G.
template <class A, Game G>
requires AgentFor<A, G>
class AgentAdapter final : public Agent {
 public:
  template <class... MaybeEvaluator>
  AgentAdapter(const AnyGame& game, const Options& options, MaybeEvaluator... evaluator)
      : agent_(concrete<G>(game), options, std::move(evaluator)...) {}

  void new_game(std::uint64_t seed) override { agent_.new_game(seed); }

  Decision choose(const Turn& turn) override {
    const auto state = turn.state.as<typename G::State>();
    if constexpr (requires { agent_.choose(state, turn); }) {
      return agent_.choose(state, turn);
    } else {
      return agent_.choose(state);
    }
  }

 private:
  A agent_;
};

template <class S, Game G>
SolverFactory solver_factory() {
  return [](const AnyGame& game, const SolverLimits& limits) {
    return std::make_unique<SolverAdapter<S, G>>(concrete<G>(game), limits);
  };
}

}  // namespace internal

template <class A, Game G>
void Registry::bind(const std::string& game) {
  const auto make = [](const AnyGame& game, const Options& options, auto... evaluator) {
    return std::make_unique<internal::AgentAdapter<A, G>>(game, options, std::move(evaluator)...);
  };
  AgentEntry entry{A::describe(), make};
  if constexpr (std::constructible_from<A, const G&, const Options&, std::unique_ptr<Evaluator>>)
    entry.make_with_evaluator = make;
  if constexpr (requires { &A::settings_in_effect; }) {
    entry.settings_in_effect = [](const AnyGame& game, const Options& options) {
      return A::settings_in_effect(internal::concrete<G>(game), options);
    };
  }
  add_agent_entry(game, std::move(entry));
}

template <Game G, class Endgames>
Registry& Registry::add_game() {
  add_game_without_solver<G, Endgames>();
  if constexpr (!HasChance<SearchRules<G>>) add_search_solver<G>();
  return *this;
}

template <Game G, class Endgames>
Registry& Registry::add_game_without_solver() {
  static_assert(EndgamesFor<Endgames, SearchRules<G>>);
  add_game_entry({G::describe(),
                  [](const Spec& spec, const Options& options) {
                    return std::make_shared<const internal::GameAdapter<G>>(spec, G(options));
                  },
                  typeid(G)});
  if constexpr (!HasChance<SearchRules<G>>) {
    bind<internal::AlphaBetaAgent<G, Endgames>, G>(G::describe().name);
    bind<internal::MctsAgent<G, Endgames>, G>(G::describe().name);
  }
  return *this;
}

template <Game G, Rules R>
Registry& Registry::add_search_solver(std::uint64_t default_nodes) {
  using namespace internal;
  const SolverFactory make = solver_factory<SearchSolver<G, R>, G>();
  const auto is_quick = [make](const AnyGame& game) {
    return start_is_solved_quickly(game, make, /*cached=*/KeepsContract<G>);
  };
  set_solver(G::describe().name, make, default_nodes, is_quick,
             describe_perfect_agent(default_nodes));
  return *this;
}

template <class S, Game G>
Registry& Registry::add_solver() {
  std::function<bool(const AnyGame&)> is_quick;
  if constexpr (requires(const G& game) { S::is_quick(game); })
    is_quick = [](const AnyGame& any) { return S::is_quick(internal::concrete<G>(any)); };
  using Value = decltype(std::declval<S&>().value(std::declval<typename SearchRules<G>::State>()));
  std::optional<Description> perfect;
  if (std::integral<Value> && !HasChance<SearchRules<G>>)
    perfect = internal::describe_perfect_agent();
  set_solver(G::describe().name, internal::solver_factory<S, G>(), SolverLimits().nodes, is_quick,
             perfect);
  return *this;
}

}  // namespace pitlab
