// Internal. The result of a match of rounds under perfect play, when there is no round limit.
#pragma once

#include <vector>

namespace pitlab::internal {

struct MatchSolution {
  // One way in which a round can start, and the result from there.
  struct Start {
    bool first_round;
    int owned;          // Player 1's holes.
    int starter;        // The player who moves first: 1 or 2.
    int best_margin;    // The round's margin if both players play for the largest margin.
    int margin;         // The round's margin if both play to win the match.
    double first_wins;  // The probability that player 1 wins the match from this start.
    double second_wins;
  };

  double value = 0;  // first_wins - second_wins.
  // The probabilities of the match's three outcomes. Drawing lots is the only source of chance.
  double first_wins = 0;
  double second_wins = 0;
  double never_ends = 0;
  // Whether playing every round for the largest margin is proven optimal for both players.
  bool margin_play_is_optimal = false;
  std::vector<Start> starts;  // The first round, then every later start.
};

}  // namespace pitlab::internal
