// Internal. Exact values of Choko positions, from whichever tables it is given.
#pragma once

#include <pitlab/agents/games/choko/tables/table.hpp>
#include <pitlab/core/games/choko/choko.hpp>

#include <optional>

namespace pitlab::internal::choko {

struct TableVerdict {
  int sign = 0;      // For the mover: 1 wins, 0 draws, -1 loses.
  int distance = 0;  // To the next capture or placement, or to the end. 0 for a draw.

  bool operator==(const TableVerdict&) const = default;
};

TableRules table_rules(const Choko& rules);

// With the attacker to move, as player 1.
Choko::State state_of(int hand, const Sticks& sticks);

// Null for a table that it lacks.
using TableSource = std::function<std::shared_ptr<const Table>(const TableKey&)>;

// The small tables of games with up to `small_sticks` sticks left, which are built as they are
// needed; then the book's; then the cache's.
TableSource all_tables(const TableRules& rules, int small_sticks);

// For use by one thread. It asks for each table once. Positions must not be finished.
class Oracle {
 public:
  using State = Choko::State;

  Oracle(const Choko& rules, TableSource source, std::size_t cache_bytes);

  // Whether the position can follow the start under forced_reply=always, judging by the hands.
  static bool is_tabled(const State& state);
  bool covers(const State& state);
  bool covers_moves(const State& state);

  // These take a position that is covered, and moves that lead to one or end the game.
  int sign(const State& state);
  TableVerdict verdict(const State& state);
  int sign_of_move(const State& state, Move move);
  TableVerdict verdict_of_move(const State& state, Move move);

  // The first of the moves that a hurrying winner or a delaying loser may play; for a draw, the
  // first that holds it.
  Move best_move(const State& state, const MoveList& moves);

  // With a fresh count and a free choice. Only one of the two may hold.
  bool is_won(const State& state);
  bool is_lost(const State& state);

  [[nodiscard]] std::uint64_t reads() const { return blocks_.reads(); }
  const Table* table(const TableKey& key);

 private:
  bool has_both(const TableKey& key);
  int win_distance(const State& state);
  int loss_distance(const State& state);

  const Choko& rules_;
  TableSource source_;
  std::vector<std::optional<std::shared_ptr<const Table>>> tables_;
  BlockCache blocks_;
};

}  // namespace pitlab::internal::choko
