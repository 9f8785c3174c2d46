// What an agent is. docs/extending.md shows how to write one.
#pragma once

#include <pitlab/core/any_game.hpp>

#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

namespace pitlab {

// Limits on one search, which stops at the first that it reaches. Zero is no limit.
struct Budget {
  int depth = 0;
  std::uint64_t nodes = 0;  // Iterations, for MCTS.
  double time_ms = 0;
  double cpu_ms = 0;  // Processor time of the searching thread.
};

// A game clock. Each array has player 1's time, and then player 2's.
struct Clock {
  std::array<double, 2> left_ms{};
  std::array<double, 2> increment_ms{};
};

// An agent's answer. Only the move is required. Later releases may add members at the end, here and
// to Turn.
struct Decision {
  Move move = 0;
  std::optional<double> value{};  // For the mover, on the agent's own scale.
  std::vector<Move> line{};       // The principal variation, starting with the move.
  std::uint64_t nodes = 0;
  int depth = 0;
  std::vector<std::pair<Move, double>> policy{};  // How much it favours each move; the sum is 1.
  std::vector<std::pair<Move, std::uint32_t>> visits{};  // Of each root move, in MCTS.
  std::uint64_t network_evaluations = 0;
  bool is_proven = false;  // Whether the value is exact, and not an estimate.
};

// What an agent is told when it is asked for a move.
struct Turn {
  const AnyState& state;
  const AnyState& start;
  std::span<const Move> history;   // The moves from `start` to `state`.
  std::optional<Budget> budget{};  // If this is empty, the agent's options set the budget.
  std::optional<Clock> clock{};
  // For an agent that is compiled for one game, and so sees only its plain rules: what is to be
  // subtracted from player 1's final margin.
  double komi = 0;
};

// An agent throws this to lose the game. The reason goes into the `end` column.
class Forfeit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One thread uses an agent at a time.
class Agent {
 public:
  virtual ~Agent() = default;

  // Forgets everything that could change its play. The seed must be its only source of chance.
  virtual void new_game(std::uint64_t seed) = 0;
  virtual Decision choose(const Turn& turn) = 0;
};

// An agent that is compiled for one game, and so calls its rules directly. Its `choose` takes the
// game's own state, and then the Turn if it has a use for that.
template <class A, class G>
concept AgentFor = std::constructible_from<A, const G&, const Options&> &&
    requires(A& agent, std::uint64_t seed) {
  { A::describe() } -> std::same_as<Description>;
  agent.new_game(seed);
} &&(
    requires(A& agent, const typename G::State& state, const Turn& turn) {
      { agent.choose(state, turn) } -> std::same_as<Decision>;
    } ||
    requires(A & agent, const typename G::State& state) {
      { agent.choose(state) } -> std::same_as<Decision>;
    });

}  // namespace pitlab
