// Exact values. docs/extending.md shows how to give a game a solver.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/playout.hpp>

#include <functional>
#include <memory>

namespace pitlab {

namespace internal {
class Progress;
}

struct SolverLimits {
  std::size_t memory_mb = 1024;
  // The limit for a search that may give up.
  std::uint64_t nodes = 20'000'000;
  // Internal. So many solvers run at once, and may pool their memory for tables that they share.
  std::size_t solvers = 1;
  // Internal. If this is set, a long search counts its nodes there.
  internal::Progress* progress = nullptr;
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

// Two special values of SolverLimits::nodes. Registry::make_solver replaces the first by the game's
// Knowledge::solver_nodes.
inline constexpr std::uint64_t kDefaultNodes = 0;
inline constexpr std::uint64_t kUnlimitedNodes = std::uint64_t{1} << 62;

// A position's exact value, and that of each move. Values are player 1's final margins, which komi
// can make halves. They are missing where the solver could not tell.
struct Solution {
  struct MoveValue {
    Move move;
    std::optional<double> value;
    std::optional<int> distance{};  // As Solution::distance, counting the move itself.
  };

  std::optional<double> value;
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
  // These three give nothing for a position that is beyond the solver and its limits.
  virtual std::optional<double> value(const AnyState& state) = 0;
  virtual std::optional<double> value_after(const AnyState& state, Move move) = 0;
  // Whether the move is optimal, given that the position has this `value`.
  virtual std::optional<bool> keeps_value(const AnyState& state, Move move, double value) = 0;
  // The nodes searched since the solver was made.
  [[nodiscard]] virtual std::uint64_t nodes() const = 0;

  // The rest concern a solver that has a budget of nodes. Each query has a whole budget, until this
  // is called. From then on, the queries between two calls share one.
  virtual void share_budget() {}
  // Forgets all that was found, so that what a budget achieves does not depend on earlier queries.
  virtual void forget() {}
  // Why a search under the present budget gave up, or nothing if none did.
  [[nodiscard]] virtual std::string why_unsolved() const { return {}; }
};

using SolverFactory = std::function<std::unique_ptr<Solver>(const AnyGame&, const SolverLimits&)>;

}  // namespace internal
}  // namespace pitlab
