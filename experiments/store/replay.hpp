// Internal. Plays a stored game again, checking every move.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/experiments/store/record.hpp>

namespace pitlab::internal {

struct Replay {
  const AnyGame* game = nullptr;  // Null if this program lacks the game. The rest is then empty.
  AnyState start;
  AnyState last;  // It shows the end of a game that the referee ended for repetition.
  std::vector<Move> moves;
  Trace trace;

  // Throws std::runtime_error unless the moves are legal, and end as the record says.
  void load(const AnyGame* rules, const GameRecord& record);
  // The position before each move, and then the last.
  [[nodiscard]] std::vector<AnyState> positions() const;
  // Player 1's margin at the end. A game that was forfeited, or could not be replayed, has none.
  [[nodiscard]] std::optional<double> final_margin() const {
    return game != nullptr && game->mover(last) == Mover::kNobody ? game->margin(last)
                                                                  : std::nullopt;
  }
};

}  // namespace pitlab::internal
