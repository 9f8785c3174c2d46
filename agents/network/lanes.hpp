// Internal. A network's arithmetic in integers, which every processor does alike.
#pragma once

#include <pitlab/core/capabilities/network_inputs.hpp>

namespace pitlab::internal {

inline constexpr int kWeightBits = 8;       // A weight of 1 is 2^8.
inline constexpr int kActivationBits = 10;  // And a unit that is fully on, 2^10.

// A number for each of so many hidden units.
struct alignas(64) UnitBlock {
  static constexpr int kUnits = 128;
  std::array<std::int16_t, kUnits> units{};
};

// One block's share of the output. `rows` has its output weights, its biases, and then a row for
// each input.
using BlockKernel = std::int32_t (*)(const UnitBlock* rows, const Input* on, int count);

// For the instruction set in use.
BlockKernel block_sum_kernel();

}  // namespace pitlab::internal
