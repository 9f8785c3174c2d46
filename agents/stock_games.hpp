// Internal. The games that come with pitlab.
#pragma once

#include <pitlab/agents/binding/stock_game.hpp>
#include <pitlab/core/games/breakthrough/breakthrough.hpp>
#include <pitlab/core/games/choko/choko.hpp>
#include <pitlab/core/games/connect_four/connect_four.hpp>
#include <pitlab/core/games/hex/hex.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>
#include <pitlab/core/games/kalah/kalah.hpp>
#include <pitlab/core/games/mancala/mancala.hpp>
#include <pitlab/core/games/othello/othello.hpp>

namespace pitlab::internal {

inline constexpr StockGameList<Jimafesosh, Choko, Kalah, Mancala, ConnectFour, Othello,
                               Breakthrough, Hex>
    kStockGames;

}  // namespace pitlab::internal
