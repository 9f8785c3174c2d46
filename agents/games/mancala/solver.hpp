// Internal. The solver for the mancala family, for positions that are small enough.
//
// No formula says which are: captures shrink a Jimafesosh of 48 counters faster than an Oware of
// 20. So each rule set's "quick size" is measured: the most counters on the board with which sample
// positions are solved quickly. Up to the quick size, a search has no node limit.
#pragma once

#include <pitlab/agents/solvers/gain_prover.hpp>
#include <pitlab/agents/solvers/margin_solver.hpp>
#include <pitlab/core/games/mancala/mancala.hpp>

#include <limits>

namespace pitlab::internal {

// The traits that GainProver needs.
struct MancalaTraits {
  using Rules = Mancala;
  using State = Mancala::State;

  // The most counters on the board with which a position still fits in a key.
  static int max_counters(const Mancala& game);
  static int on_board(const Mancala& game, const State& state) { return game.on_board(state); }
  static BoundsTable::Key key(const Mancala& game, const State& state);
  static int move_score(const Mancala& game, const State& state, const State& next);
};

using MancalaSearch = MarginSolver<Mancala, GainProver<MancalaTraits>>;

class MancalaSolver {
 public:
  MancalaSolver(const Mancala& game, const SolverLimits& limits);

  static bool is_quick(const Mancala& game) { return cached_quick_size(game) == game.max_margin(); }
  [[nodiscard]] std::uint64_t nodes() const { return search_.nodes(); }

  std::optional<int> value(const Mancala::State& state);
  [[nodiscard]] std::string why_unsolved(const Mancala::State& state) const;
  // Searches without a node limit, so call it only after `value` has solved `state` or its parent.
  bool can_reach(const Mancala::State& state, Mover player, int margin);

 private:
  static int cached_quick_size(const Mancala& game);

  const Mancala& game_;
  MancalaSearch search_;
  std::uint64_t node_limit_;  // The node limit for each position above the quick size.
  // The fewest counters at which a search hit the node limit. Only smaller positions are tried.
  int smallest_failure_ = std::numeric_limits<int>::max();
  std::optional<int> quick_size_;
};

}  // namespace pitlab::internal
