#include <pitlab/agents/network/lanes.hpp>
#include <pitlab/core/kernels/highway_targets.hpp>
#include <pitlab/core/kernels/isa.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pitlab/agents/network/lanes.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pitlab::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

NetworkKernels vector_kernels() { return {}; }

#else

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<std::int16_t>;
constexpr int kLanes = hn::MaxLanes(Tag());
constexpr int kVectors = UnitBlock::kUnits / kLanes;

HWY_INLINE hn::Vec<Tag> load(const UnitBlock& block, int vector) {
  return hn::Load(Tag(), &block.units[std::size_t{1} * vector * kLanes]);
}

HWY_INLINE void store(hn::Vec<Tag> lanes, UnitBlock& block, int vector) {
  hn::Store(lanes, Tag(), &block.units[std::size_t{1} * vector * kLanes]);
}

// These two are the SIMD versions of the scalar kernels, below. Highway compiles them once for each
// instruction set.
void activate(const UnitBlock* rows, std::span<const InputChange> changes,
              std::span<const Input> active, BlockState& block) {
  hn::Vec<Tag> sums[kVectors];  // NOLINT(modernize-avoid-c-arrays): keeps sums in registers.
#pragma GCC unroll 16
  for (int v = 0; v < kVectors; ++v) sums[v] = load(block.sums, v);
  for (const InputChange& change : changes) {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v)
      sums[v] =
          hn::Add(sums[v], hn::Sub(load(rows[change.added], v), load(rows[change.removed], v)));
  }
#pragma GCC unroll 16
  for (int v = 0; v < kVectors; ++v) store(sums[v], block.sums, v);
  for (const Input input : active) {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) sums[v] = hn::SaturatedAdd(sums[v], load(rows[input], v));
  }
#pragma GCC unroll 16
  for (int v = 0; v < kVectors; ++v) {
    // The shift scales the sum so that the high 16 bits of its square are the activation.
    const auto clamped = hn::ShiftLeft<(16 + kActivationBits) / 2 - kWeightBits>(
        hn::Min(hn::Max(sums[v], hn::Zero(Tag())), hn::Set(Tag(), 1 << kWeightBits)));
    store(hn::MulHigh(clamped, clamped), block.activations, v);
  }
}

std::int32_t dot(const UnitBlock& activations, const UnitBlock& weights) {
  const hn::RepartitionToWide<Tag> wide;
  auto total = hn::Zero(wide);
  auto second_total = hn::Zero(wide);
#pragma GCC unroll 16
  for (int v = 0; v < kVectors; ++v) {
    total = hn::ReorderWidenMulAccumulate(wide, load(activations, v), load(weights, v), total,
                                          second_total);
  }
  return hn::GetLane(hn::SumOfLanes(wide, hn::Add(total, second_total)));
}

NetworkKernels vector_kernels() { return {activate, dot}; }

#endif

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitlab::internal {
namespace {

void scalar_activate(const UnitBlock* rows, std::span<const InputChange> changes,
                     std::span<const Input> active, BlockState& block) {
  for (const InputChange& change : changes) {
    for (int unit = 0; unit < UnitBlock::kUnits; ++unit) {
      block.sums.units[unit] =
          static_cast<std::int16_t>(block.sums.units[unit] + rows[change.added].units[unit] -
                                    rows[change.removed].units[unit]);
    }
  }
  UnitBlock sums = block.sums;
  for (const Input input : active) {
    for (int unit = 0; unit < UnitBlock::kUnits; ++unit) {
      const int sum = sums.units[unit] + rows[input].units[unit];
      sums.units[unit] = static_cast<std::int16_t>(std::clamp<int>(sum, INT16_MIN, INT16_MAX));
    }
  }
  for (int unit = 0; unit < UnitBlock::kUnits; ++unit) {
    const int clamped = std::clamp<int>(sums.units[unit], 0, 1 << kWeightBits);
    block.activations.units[unit] =
        static_cast<std::int16_t>(clamped * clamped >> (2 * kWeightBits - kActivationBits));
  }
}

std::int32_t scalar_dot(const UnitBlock& activations, const UnitBlock& weights) {
  std::int32_t total = 0;
  for (int unit = 0; unit < UnitBlock::kUnits; ++unit)
    total += activations.units[unit] * weights.units[unit];
  return total;
}

}  // namespace

HWY_EXPORT(vector_kernels);

NetworkKernels network_kernels() {
  if (current_isa() == "scalar") return {scalar_activate, scalar_dot};
  return HWY_DYNAMIC_DISPATCH(vector_kernels)();
}

}  // namespace pitlab::internal
#endif
