// Internal. The solver's values for a report to show beside its estimates.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

// Every report finds them afresh, so they are missing for a game that is slow to solve.
struct ExactValues {
  struct Value {
    std::optional<int> margin;  // Of the game, or of its first round.
    std::optional<double>
        score;  // The first player's. For several rounds: without the round limit.
  };

  Value true_start;
  Value played;  // Of the position from which all games began, if there was just one.
  // To stand beside estimates: `played`, or the true start's if the openings were made from it.
  Value reference;
  std::map<Move, int> first_moves;                   // The margin after each first free move.
  std::map<std::uint64_t, int> openings;             // The margin after each line, by its key.
  std::map<std::pair<int, int>, int> round_margins;  // Of later rounds, by holes owned and starter.

  static ExactValues of(const Registry& registry, const Config& config, const AnyGame& game);
};

constexpr double score_by(int margin) { return std::array{0.5, 1.0, 0.0}[winner_by(margin)]; }

// The first position in which a player has a choice, and the plies to it.
std::pair<AnyState, std::size_t> first_choice(const AnyGame& game);

}  // namespace pitlab::internal
