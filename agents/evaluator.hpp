// An Evaluator, such as a neural network, values the leaves of `mcts` in place of playouts.
#pragma once

#include <pitlab/core/any_game.hpp>

#include <span>
#include <vector>

namespace pitlab {

// A position in which a player is to move. The evaluator fills in `value` and `priors`.
struct Leaf {
  AnyState state;
  std::vector<Move> moves;    // The legal moves.
  float value = 0;            // For the mover: from -1, a sure loss, to 1.
  std::vector<float> priors;  // A weight for each move, on any scale. They start out equal.
};

// Each agent has its own Evaluator, and uses it from one thread at a time.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  // The option `batch_leaves` limits how many leaves come in one call.
  virtual void evaluate(std::span<Leaf> leaves) = 0;
};

}  // namespace pitlab
