// Internal. Exact margins in the sowing games, where they can be had.
//
// No formula says which of them are small: captures shrink a Jimafesosh of 48 counters faster than
// an Oware of 20. So each rule set's *reach* is measured: the most counters on the board with which
// sample positions are solved in a moment. Within it, a search goes on until it has the answer.
#pragma once

#include <pitlab/agents/solvers/gain_prover.hpp>
#include <pitlab/agents/solvers/margin_solver.hpp>
#include <pitlab/core/games/mancala/mancala.hpp>

#include <limits>

namespace pitlab::internal {

struct MancalaLore {
  using Rules = Mancala;
  using State = Mancala::State;

  // With more counters on the board, a position does not fit in a key.
  static int most_counters(const Mancala& game);
  static int left(const Mancala& game, const State& state) { return game.on_board(state); }
  static BoundsTable::Key key(const Mancala& game, const State& state);
  static int promise(const Mancala& game, const State& state, const State& next);
};

class MancalaSolver {
 public:
  static constexpr const char* kUnsolvedNote =
      "The game is too large to solve from here within the limit on nodes, which --nodes raises.";

  MancalaSolver(const Mancala& game, const SolverLimits& limits);

  static bool is_quick(const Mancala& game) { return reach_of(game) == game.max_margin(); }
  [[nodiscard]] std::uint64_t nodes() const { return search_.nodes(); }

  std::optional<int> value(const Mancala::State& state);
  // For a position whose value, or whose parent's, has been found.
  bool can_reach(const Mancala::State& state, Mover player, int margin);

 private:
  using Search = MarginSolver<Mancala, GainProver<MancalaLore>>;

  static std::optional<int> attempt(Search& search, const Mancala::State& state,
                                    std::optional<std::uint64_t> nodes);
  static int measure_reach(const Mancala& game);
  static int reach_of(const Mancala& game);

  const Mancala& game_;
  Search search_;
  std::uint64_t nodes_beyond_reach_;  // For each position.
  // With so many counters they have run out, so they are spent only on positions with fewer.
  int failed_at_ = std::numeric_limits<int>::max();
  std::optional<int> reach_;
};

}  // namespace pitlab::internal
