// Internal. What happened at each ply of a game that is replayed for analysis.
#pragma once

#include <pitlab/core/capabilities/rounds.hpp>
#include <pitlab/core/game.hpp>

#include <optional>
#include <vector>

namespace pitlab::internal {

// What a move did. A game reports it through the optional member `play_traced(state, move)`.
struct MoveEvents {
  bool capture = false;
  bool step = false;  // A piece moved from one place to another.
  bool pass = false;
  int laps = 0;  // The holes that a relay emptied and sowed; 0 without relays, or if endless.
  std::optional<RoundRecord> finished_round;
};

// One ply of a replayed game: who moved, the MoveEvents, and the material afterwards.
struct TracedPly {
  Mover mover;
  bool capture;
  bool step;
  bool pass;
  bool ends_round;
  std::uint16_t choices;  // The number of legal moves that the mover had.
  std::uint16_t laps;
  std::array<std::int16_t, 2> material;  // Player 1's, then player 2's.
};

struct Trace {
  std::vector<TracedPly> plies;
  std::vector<RoundRecord> rounds;
};

}  // namespace pitlab::internal
