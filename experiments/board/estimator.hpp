// Internal. Estimates what a position is worth where the solver cannot tell. Values are player 1's,
// on the solver's scale, so that a review can set the two side by side.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::board {

// Returns the first player's result if the move ends the game or a round, and otherwise nothing.
// The result is a margin if the game has one, and otherwise 1, 0 or -1.
std::optional<double> terminal_value(const AnyGame& game, AnyState state, Move move);

class Estimator {
 public:
  struct Estimate {
    double value;
    std::vector<Move> line;
  };

  // An `effort` of 1 is a search of about a twentieth of a second.
  Estimator(const Registry& registry, const AnyGame& game, double effort);

  [[nodiscard]] std::string agent() const { return spec_.text(); }
  // Each takes a position in which a player is to move, and a multiple of the usual effort.
  std::optional<Estimate> search(const AnyState& state, double effort = 1);
  // The line begins with the move.
  std::optional<Estimate> after(const AnyState& state, Move move, double effort = 1);
  std::optional<Estimate> best_other_than(const AnyState& state, Move move);

 private:
  std::optional<double> mean_over_chance(const AnyState& state, double effort);

  const AnyGame& game_;
  bool has_margin_;
  Spec spec_;
  std::unique_ptr<Agent> agent_;
  double effort_;
  Rng rng_;
};

}  // namespace pitlab::internal::board
