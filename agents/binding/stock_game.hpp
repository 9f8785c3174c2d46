// Internal. How a game that comes with pitlab is added to a Registry.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <tuple>

namespace pitlab::internal {

template <Game G>
struct StockGame {
  // Each game defines this in agents/games/GAME/module.cpp, where its searches are compiled.
  static void add(Registry& registry);
};

template <Game... G>
using StockGameList = std::tuple<StockGame<G>...>;

}  // namespace pitlab::internal
