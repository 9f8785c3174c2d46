// Internal. Game-theoretic values, which a report shows beside its estimates.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/report/measures/solved_positions.hpp>

namespace pitlab::internal {

// The first player's results under perfect play, in one rule set. Each report solves the game
// again, so all values are missing for a game that is slow to solve.
struct ExactValues {
  struct Value {
    std::optional<double> margin;  // The final lead in the game, or in its first round.
    std::optional<double> score;   // From 0 to 1. It ignores any limit on a match's rounds.
  };

  Value true_start;  // The value of the game's initial position.
  Value played;      // The value of the position where all games began, if they shared one.
  // The value to compare estimates with: `played` if openings are listed, and else `true_start`.
  Value reference;
  // Whether a change of komi changes the margins by as much. A swap could turn them round.
  bool komi_shifts_margin = false;
  std::map<Move, double> first_moves;        // Margins, by the move made at first_choice().
  std::map<std::uint64_t, double> openings;  // Margins, by the opening's key.
  // The margins of rounds after the first, by player 1's holes and the player who starts.
  std::map<std::pair<int, int>, int> round_margins;

  static ExactValues solve(const Registry& registry, const Config& config, const AnyGame& game,
                           SolvedPositions& solved);
};

constexpr double score_of_margin(double margin) {
  if (margin == 0) return 0.5;
  return margin > 0 ? 1 : 0;
}

// Returns the position after any forced moves at the start, and the number of those moves.
std::pair<AnyState, std::size_t> first_choice(const AnyGame& game);

}  // namespace pitlab::internal
