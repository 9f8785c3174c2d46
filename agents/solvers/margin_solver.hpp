// Internal. Exact margins from a prover that answers "can the mover gain at least this much more?"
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

  // Whether `player` can make the final margin, seen from his side, at least this.
  bool can_reach(const State& state, Mover player, int margin) {
    const int gain = margin - sign_of(player) * rules_.margin(state);
    const Mover mover = rules_.mover(state);
    if (mover == Mover::kNobody) return gain <= 0;
    return mover == player ? prover_.can_gain(state, gain) : !prover_.can_gain(state, 1 - gain);
  }

  // Null-window tests step to the value (Plaat's MTD) from the last one, which is usually near.
  int value(const State& state) {
    int guess = last_value_.value_or(rules_.margin(state));
    const int direction = can_reach(state, Mover::kFirst, guess) ? 1 : -1;
    while (can_reach(state, Mover::kFirst, guess + direction) == (direction > 0))
      guess += direction;
    return last_value_.emplace(direction > 0 ? guess : guess - 1);
  }

 private:
  const SearchRules<G>& rules_;
  Prover prover_;
  std::optional<int> last_value_;
};

}  // namespace pitlab::internal
