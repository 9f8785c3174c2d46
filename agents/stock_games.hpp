// Internal. The games that come with pitlab. Each is added by the function in
// agents/games/GAME/module.cpp.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/core/games/choko/choko.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>
#include <pitlab/core/games/kalah/kalah.hpp>
#include <pitlab/core/games/mancala/mancala.hpp>

#include <tuple>

namespace pitlab::internal {

void add_jimafesosh(Registry& registry);
void add_choko(Registry& registry);
void add_kalah(Registry& registry);
void add_mancala(Registry& registry);

template <Game G>
struct StockGame {
  void (*add)(Registry&);
};

inline constexpr std::tuple kStockGames{
    StockGame<Jimafesosh>{add_jimafesosh},
    StockGame<Choko>{add_choko},
    StockGame<Kalah>{add_kalah},
    StockGame<Mancala>{add_mancala},
};

}  // namespace pitlab::internal
