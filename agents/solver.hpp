// Exact values. docs/extending.md shows how to give a game a solver.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/playout.hpp>

#include <functional>
#include <memory>

namespace pitlab {

struct SolverLimits {
  std::size_t memory_mb = 1024;
  // The limit for a proof search, which may give up. With a limit of 1, no such search is begun.
  std::uint64_t nodes = 20'000'000;
  // Internal. So many solvers run at once, and may pool their memory for tables that they share.
  std::size_t solvers = 1;
};

// `value` takes a position in which a player is to move, and gives the first player's final margin
// under perfect play: 1, 0 or -1 in a game without margins. It returns an int, or a
// std::optional<int> if it cannot always tell.
template <class S, class G>
concept SolverFor = std::constructible_from<S, const G&, const SolverLimits&> &&
    requires(S& solver, const typename SearchRules<G>::State& state) {
  { solver.value(state) } -> std::convertible_to<std::optional<int>>;
};

namespace internal {

// A position's exact value, and that of each move. Values are player 1's final margins, and are
// missing where the solver could not tell.
struct Solution {
  struct MoveValue {
    Move move;
    std::optional<int> value;
    std::optional<int> distance{};  // As Solution::distance, counting the move itself.
  };

  std::optional<int> value;
  std::optional<int> distance;  // From an endgame table: plies to the next capture or placement.
  std::vector<MoveValue> moves;
  std::vector<Move> line;  // One sequence of best moves.
  std::uint64_t nodes = 0;
  bool from_tables = false;
  std::string note;  // A remark for the user, such as why a value is missing.
};

// A solver for a type-erased game. Every method takes a position in which a player is to move. In a
// game of rounds, values are those of the current round.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual Solution solve(const AnyState& state) = 0;
  // `value` and `value_after` give nothing for a position that is beyond the solver and its limits.
  virtual std::optional<int> value(const AnyState& state) = 0;
  virtual std::optional<int> value_after(const AnyState& state, Move move) = 0;
  // Whether the move is optimal, given that the position has this `value`.
  virtual bool keeps_value(const AnyState& state, Move move, int value) = 0;
  // The nodes searched since the solver was made.
  [[nodiscard]] virtual std::uint64_t nodes() const = 0;
};

using SolverFactory = std::function<std::unique_ptr<Solver>(const AnyGame&, const SolverLimits&)>;

}  // namespace internal
}  // namespace pitlab
