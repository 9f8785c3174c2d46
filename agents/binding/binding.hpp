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
#include <pitlab/agents/variant/variant_solver.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>

namespace pitlab {
namespace internal {

// The stock searches, which are handed their rules.
template <class A, class G>
concept TakesRules = std::constructible_from<A, const G&, const Options&, SearchParts>;

// Implements Agent for an agent that is compiled for the game G.
template <class A, Game G>
requires AgentFor<A, G> || TakesRules<A, G>
class AgentAdapter final : public Agent {
 public:
  template <class... MaybeParts>
  AgentAdapter(const AnyGame& game, const Options& options, MaybeParts... parts)
      : agent_(concrete<G>(game), options, std::move(parts)...) {}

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
    return for_variant(game, std::make_unique<SolverAdapter<S, G>>(concrete<G>(game), limits));
  };
}

template <class A, Game G>
AgentEntry agent_entry_for(const Description& description = A::describe()) {
  AgentEntry entry{description, [](const AnyGame& game, const Options& options,
                                   [[maybe_unused]] SearchParts parts) {
                     if constexpr (TakesRules<A, G>) {
                       return std::make_unique<AgentAdapter<A, G>>(game, options, std::move(parts));
                     } else {
                       return std::make_unique<AgentAdapter<A, G>>(game, options);
                     }
                   }};
  entry.is_compiled = true;
  if constexpr (TakesRules<A, G>) {
    entry.value_scale = A::kValueScale;
    entry.rule_options = {A::kRuleOptions.begin(), A::kRuleOptions.end()};
    entry.rule_named = A::rule_named;
  }
  if constexpr (requires { &A::settings_in_effect; }) {
    entry.settings_in_effect = [](const AnyGame& game, const Options& options) {
      return A::settings_in_effect(concrete<G>(game), options);
    };
  }
  return entry;
}

}  // namespace internal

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
  using namespace internal;
  if constexpr (!HasChance<SearchRules<G>>)
    add_agent_entry(G::describe().name, agent_entry_for<AlphaBetaAgent<G, Endgames>, G>());
  add_agent_entry(G::describe().name, agent_entry_for<MctsAgent<G, Endgames>, G>());
  return *this;
}

template <Game G, Rules R>
Registry& Registry::add_search_solver(std::uint64_t default_nodes) {
  set_search_solver(G::describe().name, internal::solver_factory<internal::SearchSolver<G, R>, G>(),
                    default_nodes, /*cache_quickness=*/internal::KeepsContract<G>);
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
