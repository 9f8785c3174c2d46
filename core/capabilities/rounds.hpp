// Internal. What a game that is played in rounds tells the analysis and the match solver. Between
// rounds, the holes of the board are divided afresh between the players.
#pragma once

#include <string>
#include <string_view>

namespace pitlab::internal {

// A finished round.
struct RoundRecord {
  int number = 0;     // Counted from 1.
  int starter = 0;    // The player who moved first: 1 or 2.
  int holes = 0;      // On the whole board.
  int owned = 0;      // The holes that player 1 owned during the round.
  int captured1 = 0;  // The counters that player 1 captured.
  int captured2 = 0;
  std::string_view end;  // Why the round ended.
  bool endless_relay = false;
  bool lot = false;  // Whether a lot (a chance move) then decided who owns one hole.
  double komi = 0;   // What is subtracted from player 1's margin.

  [[nodiscard]] int lead() const { return captured1 - captured2; }
  [[nodiscard]] double margin() const { return lead() - komi; }
  [[nodiscard]] int holes_of(int player) const { return player == 1 ? owned : holes - owned; }
  [[nodiscard]] std::string sentence() const {
    using std::to_string;
    return "Round " + to_string(number) + " ends " + to_string(captured1) + " to " +
           to_string(captured2) + " (" + std::string(end) + ").";
  }
};

// One way in which a match can go on after a round. A lot makes two of them possible.
struct RoundTransition {
  double chance = 1;  // The probability of this transition.
  int winner = 0;     // 1 or 2 if the match is over, and otherwise 0.
  int owned = 0;      // Player 1's holes in the next round.
  int starter = 0;    // The player who moves first in the next round: 1 or 2.
};

}  // namespace pitlab::internal
