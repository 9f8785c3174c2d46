// Internal. Probes Choko's endgame tables for the exact results of positions and moves.
#pragma once

#include <pitlab/agents/games/choko/tables/table.hpp>
#include <pitlab/agents/search/moves.hpp>
#include <pitlab/core/games/choko/choko.hpp>

#include <optional>

namespace pitlab::internal::choko {

struct ProbeResult {
  int wdl = 0;       // Win, draw or loss for the mover: 1, 0 or -1.
  int distance = 0;  // Plies to the next capture or placement, or to the end. 0 for a draw.

  bool operator==(const ProbeResult&) const = default;
};

TableRules table_rules(const Choko& rules);

// The game state of a table's position, with the attacker to move as player 1.
Choko::State state_of(int hand, const Sticks& sticks);

// Returns a table, or null if the table is unavailable.
using TableSource = std::function<std::shared_ptr<const Table>(const TableKey&)>;

// Builds tables of up to `small_sticks` sticks (pieces) on demand. Looks for larger ones in the
// shipped opening book, and then in the cache.
TableSource all_tables(const TableRules& rules, int small_sticks);

// Each thread needs its own prober, which asks its source once for each table. Every method takes a
// position in which the game is not over.
class Prober {
 public:
  using State = Choko::State;

  Prober(const Choko& rules, TableSource source, std::size_t cache_bytes);

  // Whether tables can exist for the position: its hands must be possible with forced_reply=always.
  static bool can_have_table(const State& state);
  // Whether the tables for the position are available.
  bool covers(const State& state);
  // Whether the tables for the position and for all its successors are available.
  bool covers_moves(const State& state);

  // The position must be covered, and a move must lead to a covered position or end the game.
  // Results are for the mover in `state`. The wdl methods are faster: they seldom read distances.
  int wdl(const State& state);
  ProbeResult probe(const State& state);
  int wdl_of_move(const State& state, Move move);
  ProbeResult probe_move(const State& state, Move move);

  // The first of `moves` that wins fastest, loses slowest or holds the draw.
  Move best_move(const State& state, const MoveList& moves);

  // The stored bits, which assume a quiet count of 0 and no pending reply or removal.
  bool is_won(const State& state);
  bool is_lost(const State& state);

  [[nodiscard]] std::uint64_t cache_misses() const { return blocks_.misses(); }
  const Table* table(const TableKey& key);  // Null if the table is unavailable.

 private:
  bool has_both_sides(const TableKey& key);
  int win_distance(const State& state);
  int loss_distance(const State& state);

  const Choko& rules_;
  TableSource source_;
  std::vector<std::optional<std::shared_ptr<const Table>>> tables_;
  BlockCache blocks_;
};

}  // namespace pitlab::internal::choko
