// Include this to add a game, a compiled agent or a solver to a Registry.
#pragma once

#include <pitlab/agents/binding.hpp>
#include <pitlab/agents/stock_games.hpp>
#include <pitlab/core/errors.hpp>

namespace pitlab {

// An agent says which games it can play by constraining its template parameter.
template <template <class> class A, Game... OtherGames>
Registry& Registry::add_agent() {
  const auto bind_to = [&]<Game G>(internal::StockGame<G>, const std::string& name) {
    if constexpr (requires { typename A<G>; }) bind<A<G>, G>(name);
  };
  // One class may be several games, or have given way to a user's.
  const auto bind_to_stock = [&]<Game G>(internal::StockGame<G> stock) {
    for (const auto& [name, entry] : games_) {
      if (entry.type == typeid(G)) bind_to(stock, name);
    }
  };
  (remove_if_newer(OtherGames::describe().name), ...);
  std::apply([&](auto... stock) { (bind_to_stock(stock), ...); }, internal::kStockGames);
  (bind_to(internal::StockGame<OtherGames>{}, OtherGames::describe().name), ...);
  return *this;
}

}  // namespace pitlab
