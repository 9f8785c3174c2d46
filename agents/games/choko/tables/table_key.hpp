// Internal. Identifies Choko's endgame tables, and lists those that a game or a table depends on.
#pragma once

#include <pitlab/agents/games/choko/tables/layout.hpp>

#include <compare>

namespace pitlab::internal::choko {

// A "small" table has at most this many sticks (pieces). It is built on demand and kept in memory.
inline constexpr int kSmallTableSticks = 8;
// The shipped opening book consists of the tables with at least this many sticks in each hand.
inline constexpr int kBookHand = 8;

// The options that affect a table's entries. `sticks` only decides which tables a game can reach.
struct TableRules {
  bool double_capture = false;
  bool blocked_loses = false;
  int quiet_limit = 100;

  bool operator==(const TableRules&) const = default;
};

// A table's material: `hand` sticks in each hand, and the attacker's and defender's `sticks` on the
// board. Positions in the middle of a forced reply or a double capture are in no table.
struct TableKey {
  int hand = 0;
  StickCounts sticks{};

  auto operator<=>(const TableKey&) const = default;

  [[nodiscard]] bool game_is_over() const {
    return hand == 0 && (sticks[0] == 0 || sticks[1] == 0);
  }
  [[nodiscard]] int total() const { return 2 * hand + sticks[0] + sticks[1]; }
  [[nodiscard]] TableKey swapped() const { return {hand, {sticks[1], sticks[0]}}; }
  [[nodiscard]] TableKey with_added(int side, int count) const {
    TableKey key = *this;
    key.sticks[side] += count;
    return key;
  }
  [[nodiscard]] TableKey after_placements() const {
    return {hand - 1, {sticks[0] + 1, sticks[1] + 1}};
  }
  // The side `victim` must have a stick on the board.
  [[nodiscard]] TableKey after_capture(int victim, const TableRules& rules) const {
    return with_added(victim, rules.double_capture && sticks[victim] > 1 ? -2 : -1);
  }
};

// The tables that a capture, or a placement and its reply, can lead to from the table `key`.
std::vector<TableKey> successor_tables(const TableRules& rules, const TableKey& key);

// All tables of a game with `sticks` sticks a side, each listed after its successor tables.
std::vector<TableKey> game_tables(int sticks);
// The game's tables with empty hands and up to `max_total` sticks on the board.
std::vector<TableKey> ending_tables(int sticks, int max_total);

}  // namespace pitlab::internal::choko
