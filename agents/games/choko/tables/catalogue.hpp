// Internal. Lists of Choko tables, each after those that it needs, and what they cost.
#pragma once

#include <pitlab/agents/games/choko/tables/table_key.hpp>

namespace pitlab::internal::choko {

// A table whose game has no more sticks than this is built whenever it is needed, in a moment.
inline constexpr int kSmallTableSticks = 8;
// The shipped book has the tables with at least so many sticks in each hand.
inline constexpr int kBookHand = 8;

// Those of a game with so many sticks a side.
std::vector<TableKey> game_tables(int sticks);
// Those with empty hands and up to `most` sticks on the board.
std::vector<TableKey> ending_tables(int sticks, int most);
std::vector<TableKey> book_tables();

// Averages of the runs in docs/choko.md.
double core_seconds_to_build(const TableRules& rules, const TableKey& key);
double bytes_to_store(const TableRules& rules, const TableKey& key);

}  // namespace pitlab::internal::choko
