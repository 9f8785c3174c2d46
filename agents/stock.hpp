// Include this to add a game, a compiled agent or a solver to a Registry.
#pragma once

#include <pitlab/agents/binding.hpp>
#include <pitlab/agents/stock_games.hpp>
#include <pitlab/core/errors.hpp>

namespace pitlab {

// An agent says which games it can play by constraining its template parameter.
template <template <class> class A, Game... OtherGames>
Registry& Registry::add_agent() {
  const auto bind_to = [&]<Game G>(internal::StockGame<G>) {
    if constexpr (requires { typename A<G>; }) bind<A<G>, G>();
  };
  std::apply([&](auto... stock) { (bind_to(stock), ...); }, internal::kStockGames);
  (bind_to(internal::StockGame<OtherGames>{}), ...);
  return *this;
}

}  // namespace pitlab
