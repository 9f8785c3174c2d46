// Include this to add a game, a compiled agent or a solver to a Registry.
#pragma once

#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/agents/stock_games.hpp>
#include <pitlab/core/errors.hpp>

namespace pitlab {

// An agent says which games it can play by constraining its template parameter.
template <template <class> class A, Game... OtherGames>
Registry& Registry::add_agent() {
  const auto bind_to = [&]<Game G>(internal::StockGame<G>, const std::string& name) {
    if constexpr (requires { typename A<G>; })
      add_agent_entry(name, internal::agent_entry_for<A<G>, G>());
  };
  // One class may be registered under several names, as Mancala is.
  const auto bind_to_stock = [&]<Game G>(internal::StockGame<G> stock) {
    for (const auto& [name, entry] : games_) {
      if (entry.type == typeid(G)) bind_to(stock, name);
    }
  };
  std::apply([&](auto... stock) { (bind_to_stock(stock), ...); }, internal::kStockGames);
  (bind_to(internal::StockGame<OtherGames>{}, OtherGames::describe().name), ...);
  return *this;
}

}  // namespace pitlab
