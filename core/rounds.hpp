// Internal. What a game that is played in rounds tells the analysis and the match solver.
#pragma once

#include <string>
#include <string_view>

namespace pitlab::internal {

struct RoundRecord {
  int number = 0;
  int starter = 0;  // 1 or 2.
  int owned = 0;    // Player 1's holes during the round.
  int captured1 = 0;
  int captured2 = 0;
  std::string_view end;
  bool endless_relay = false;
  bool lot = false;  // Whether a lot followed it.

  [[nodiscard]] int margin() const { return captured1 - captured2; }
  [[nodiscard]] std::string sentence() const {
    using std::to_string;
    return "Round " + to_string(number) + " ends " + to_string(captured1) + " to " +
           to_string(captured2) + " (" + std::string(end) + ").";
  }
};

// One way in which a match goes on after a round.
struct RoundSequel {
  double chance = 1;
  int winner = 0;  // 1 or 2 if the match is over. Otherwise the next round starts as below.
  int owned = 0;
  int starter = 0;
};

}  // namespace pitlab::internal
