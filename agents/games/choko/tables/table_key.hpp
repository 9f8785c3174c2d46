// Internal. Which Choko table is which, and what it is made from.
#pragma once

#include <pitlab/agents/games/choko/tables/layout.hpp>

#include <compare>
#include <string>

namespace pitlab::internal::choko {

// The rules that shape a table. The number of sticks only says which tables a game can reach.
struct TableRules {
  bool double_capture = false;
  bool blocked_loses = false;
  int quiet_limit = 100;

  bool operator==(const TableRules&) const = default;
};

// The positions with `hand` sticks in each hand and a mover who is free to choose.
struct TableKey {
  int hand = 0;
  StickCounts sticks{};

  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's, in its comparisons.
  auto operator<=>(const TableKey&) const = default;

  [[nodiscard]] bool game_is_over() const {
    return hand == 0 && (sticks[0] == 0 || sticks[1] == 0);
  }
  [[nodiscard]] int total() const { return 2 * hand + sticks[0] + sticks[1]; }
  [[nodiscard]] TableKey swapped() const { return {hand, {sticks[1], sticks[0]}}; }
  [[nodiscard]] TableKey with(int side, int more) const {
    TableKey key = *this;
    key.sticks[side] += more;
    return key;
  }
  [[nodiscard]] TableKey after_placements() const {
    return {hand - 1, {sticks[0] + 1, sticks[1] + 1}};
  }
  // For a victim who has a stick on the board.
  [[nodiscard]] TableKey after_capture(int victim, const TableRules& rules) const {
    return with(victim, rules.double_capture && sticks[victim] > 1 ? -2 : -1);
  }
};

// Symmetric positions are counted apart.
struct TableSummary {
  std::int64_t wins = 0;    // With the attacker to move.
  std::int64_t losses = 0;  // With the defender to move.
  // The same for those that would be won but that their first capture or placement comes too late.
  std::int64_t late_wins = 0;
  std::int64_t late_losses = 0;
  std::int32_t longest_win = 0;
  std::int32_t longest_loss = 0;
  std::int64_t longest_late_win = 0;
  Sticks longest_example{};  // Of the longest win, late or not.
};

}  // namespace pitlab::internal::choko
