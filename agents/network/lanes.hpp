// Internal. The SIMD kernel of quantised network inference. Its arithmetic is in integers, so every
// instruction set gives the same result.
#pragma once

#include <pitlab/core/capabilities/network_inputs.hpp>

namespace pitlab::internal {

inline constexpr int kWeightBits = 8;       // A weight of 1 is stored as 2^8.
inline constexpr int kActivationBits = 10;  // An activation of 1 is stored as 2^10.

// Hidden units are processed in blocks. A UnitBlock holds one weight for each unit of a block.
struct alignas(64) UnitBlock {
  static constexpr int kUnits = 128;
  std::array<std::int16_t, kUnits> units{};
};

// A block's weights are consecutive UnitBlocks: the output weights, the biases, then one per input.
enum BlockRow { kOutputRow, kBiasRow, kFirstInputRow };

// Returns one block's share of the output. `active` lists the `count` inputs that are 1.
using BlockKernel = std::int32_t (*)(const UnitBlock* rows, const Input* active, int count);

// Returns the kernel for the instruction set in use.
BlockKernel block_sum_kernel();

}  // namespace pitlab::internal
