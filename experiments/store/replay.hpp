// Internal. Plays a stored game again, checking every move.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/experiments/store/record.hpp>

namespace pitlab::internal {

// What several of a report's measures ask of a game's plies, so that one pass can find it all.
struct PlyTotals {
  std::int64_t turns = 0;  // The plies that are a player's, and not chance's.
  std::int64_t choices = 0;
  bool has_step = false;
  int lead_changes = 0;
  std::array<int, 2> greatest_leads{};  // In material, by seat.

  static PlyTotals of(const Trace& trace);
};

struct Replay {
  const AnyGame* game = nullptr;  // Null if this program lacks the game. The rest is then empty.
  AnyState start;
  AnyState last;  // It shows the end of a game that the referee ended for repetition.
  std::vector<Move> moves;
  Trace trace;
  PlyTotals totals;
  std::optional<double> final_margin;  // Player 1's. A game that was not played out has none.

  // Throws std::runtime_error unless the moves are legal, and end as the record says. The
  // `codes` of the record's `move_texts` are optional, and save looking up each move.
  void load(const AnyGame* rules, const GameRecord& record, std::span<const int> codes = {});
  // The position before each move, and then the last.
  [[nodiscard]] std::vector<AnyState> positions() const;
};

}  // namespace pitlab::internal
