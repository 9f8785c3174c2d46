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

BlockKernel vector_block_sum() { return nullptr; }

#else

namespace hn = hwy::HWY_NAMESPACE;

// The SIMD version of scalar_block_sum, below. Highway compiles it once per instruction set.
std::int32_t block_sum(const UnitBlock* rows, const Input* active, int count) {
  using Tag = hn::ScalableTag<std::int16_t>;
  const Tag d;
  const hn::RepartitionToWide<Tag> wide;
  constexpr int kLanes = hn::MaxLanes(Tag());
  constexpr int kVectors = UnitBlock::kUnits / kLanes;
  const auto load = [&](int row, int vector)
                        HWY_ATTR { return hn::Load(d, rows[row].units.data() + vector * kLanes); };
  hn::Vec<Tag> sums[kVectors];  // NOLINT(modernize-avoid-c-arrays): keeps sums in registers.
#pragma GCC unroll 16
  for (int v = 0; v < kVectors; ++v) sums[v] = load(kBiasRow, v);
  for (int i = 0; i < count; ++i) {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v)
      sums[v] = hn::SaturatedAdd(sums[v], load(kFirstInputRow + active[i], v));
  }
  auto total = hn::Zero(wide);
  auto second_total = hn::Zero(wide);
#pragma GCC unroll 16
  for (int v = 0; v < kVectors; ++v) {
    // The shift scales the sum so that the high 16 bits of its square are the activation.
    const auto clamped = hn::ShiftLeft<(16 + kActivationBits) / 2 - kWeightBits>(
        hn::Min(hn::Max(sums[v], hn::Zero(d)), hn::Set(d, 1 << kWeightBits)));
    total = hn::ReorderWidenMulAccumulate(wide, hn::MulHigh(clamped, clamped), load(kOutputRow, v),
                                          total, second_total);
  }
  return hn::GetLane(hn::SumOfLanes(wide, hn::Add(total, second_total)));
}

BlockKernel vector_block_sum() { return block_sum; }

#endif

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitlab::internal {
namespace {

std::int32_t scalar_block_sum(const UnitBlock* rows, const Input* active, int count) {
  UnitBlock sums = rows[kBiasRow];
  for (int i = 0; i < count; ++i) {
    for (int unit = 0; unit < UnitBlock::kUnits; ++unit) {
      const int sum = sums.units[unit] + rows[kFirstInputRow + active[i]].units[unit];
      sums.units[unit] = static_cast<std::int16_t>(std::clamp<int>(sum, INT16_MIN, INT16_MAX));
    }
  }
  std::int32_t total = 0;
  for (int unit = 0; unit < UnitBlock::kUnits; ++unit) {
    const int clamped = std::clamp<int>(sums.units[unit], 0, 1 << kWeightBits);
    total +=
        (clamped * clamped >> (2 * kWeightBits - kActivationBits)) * rows[kOutputRow].units[unit];
  }
  return total;
}

}  // namespace

HWY_EXPORT(vector_block_sum);

BlockKernel block_sum_kernel() {
  return current_isa() == "scalar" ? scalar_block_sum : HWY_DYNAMIC_DISPATCH(vector_block_sum)();
}

}  // namespace pitlab::internal
#endif
