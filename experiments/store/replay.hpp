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
};

}  // namespace pitlab::internal
