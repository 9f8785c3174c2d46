// Internal. Finds exact margins by repeated null-window searches, which a `Prover` carries out.
//
// The margin is player 1's score less player 2's. A player's "gain" is how far the rest of the game
// moves the margin in that player's favour. Prover::can_gain tests for a given gain by the mover.
#pragma once

#include <pitlab/agents/solver.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

namespace pitlab::internal {

template <Game G, class Prover>
class MarginSolver {
  using State = typename SearchRules<G>::State;

 public:
  MarginSolver(const G& game, const SolverLimits& limits)
      : rules_(search_rules(game)), prover_(rules_, limits.memory_mb * kMegabyte) {}

  static bool is_quick(const G& game) { return Prover::is_quick(search_rules(game)); }
  Prover& prover() { return prover_; }
  [[nodiscard]] std::uint64_t nodes() const { return prover_.nodes(); }

  // Returns whether `player` can force a final lead of at least `margin`.
  bool can_reach(const State& state, Mover player, int margin) {
    const int gain = margin - sign_of(player) * rules_.margin(state);
    const Mover mover = rules_.mover(state);
    if (mover == Mover::kNobody) return gain <= 0;
    return mover == player ? prover_.can_gain(state, gain) : !prover_.can_gain(state, 1 - gain);
  }

  // Plaat's MTD in steps of one. The first guess is the previous value, which is usually near.
  int value(const State& state) {
    int guess = last_value_.value_or(rules_.margin(state));
    const int direction = can_reach(state, Mover::kFirst, guess) ? 1 : -1;
    while (can_reach(state, Mover::kFirst, guess + direction) == (direction > 0))
      guess += direction;
    last_value_ = direction > 0 ? guess : guess - 1;
    return *last_value_;
  }

 private:
  const SearchRules<G>& rules_;
  Prover prover_;
  std::optional<int> last_value_;
};

}  // namespace pitlab::internal
