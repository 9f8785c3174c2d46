// What guides `mcts` in place of playouts, such as a neural network.
#pragma once

#include <pitlab/core/any_game.hpp>

#include <span>
#include <vector>

namespace pitlab {

// A position in which a player is to move. The evaluator fills in the last two members.
struct Leaf {
  AnyState state;
  std::vector<Move> moves;    // The legal ones.
  float value = 0;            // For the mover: from -1, a sure loss, to 1.
  std::vector<float> priors;  // A weight for each move, on any scale. They come equal.
};

// Each agent has its own, and uses it from one thread at a time.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  // Up to `batch_leaves` at once.
  virtual void evaluate(std::span<Leaf> leaves) = 0;
};

}  // namespace pitlab
