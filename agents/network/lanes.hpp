// Internal. The SIMD kernels of quantised network inference. Their arithmetic is in integers, so
// every instruction set gives the same result.
#pragma once

#include <pitlab/core/capabilities/network_inputs.hpp>

#include <span>

namespace pitlab::internal {

inline constexpr int kWeightBits = 8;       // A weight of 1 is stored as 2^8.
inline constexpr int kActivationBits = 10;  // An activation of 1 is stored as 2^10.

// Hidden units are processed in blocks. A UnitBlock holds one number for each unit of a block.
struct alignas(64) UnitBlock {
  static constexpr int kUnits = 128;
  std::array<std::int16_t, kUnits> units{};
};

// One input that has become active, and one that no longer is.
struct InputChange {
  int added;
  int removed;
};

// What is kept of one block of hidden units between positions.
struct BlockState {
  // The biases, plus the weights of the active patterns. The sums wrap round, so that taking a
  // weight away undoes adding it exactly.
  UnitBlock sums;
  UnitBlock activations;
};

struct NetworkKernels {
  // Applies the changes to the block's sums, and computes its activations from those and from the
  // weights of the other active inputs. `rows` has the weights of each input.
  void (*activate)(const UnitBlock* rows, std::span<const InputChange> changes,
                   std::span<const Input> active, BlockState& block);
  std::int32_t (*dot)(const UnitBlock& activations, const UnitBlock& weights);
};

// Returns the kernels for the instruction set in use.
NetworkKernels network_kernels();

}  // namespace pitlab::internal
