// Internal. Values under perfect play, which a report shows beside its estimates. Margins and
// scores are the first player's.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

// Each report solves the game again, so all values are missing for a game that is slow to solve.
struct ExactValues {
  struct Value {
    std::optional<int> margin;    // The margin of the game, or of its first round.
    std::optional<double> score;  // For a match of several rounds, this ignores the round limit.
  };

  Value true_start;  // The value of the game's initial position.
  Value played;      // The value of the position where all games began, if they shared one.
  // The value to compare estimates with: `played` if openings are listed, and else `true_start`.
  Value reference;
  std::map<Move, int> first_moves;        // Margins, by the move made at first_choice().
  std::map<std::uint64_t, int> openings;  // Margins, by the opening's key.
  std::map<std::pair<int, int>, int>
      round_margins;  // Later rounds, by player 1's holes and starter.

  static ExactValues solve(const Registry& registry, const Config& config, const AnyGame& game);
};

constexpr double score_of_margin(int margin) {
  return std::array{0.5, 1.0, 0.0}[winner_by(margin)];
}

// Returns the position after any forced moves at the start, and the number of those moves.
std::pair<AnyState, std::size_t> first_choice(const AnyGame& game);

}  // namespace pitlab::internal
