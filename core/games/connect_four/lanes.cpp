// SIMD playouts of Connect Four. Highway compiles this file once for each instruction set.
#include <pitlab/core/games/connect_four/lanes.hpp>
#include <pitlab/core/kernels/highway_targets.hpp>

#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pitlab/core/games/connect_four/lanes.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <pitlab/core/kernels/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace pitlab::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

// Highway needs a definition for its fallback target, which play_in_lanes never calls.
std::uint64_t advance_connect_four(connect_four::Lanes& /*lanes*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// The lowest bit of each line of four whose cells are `step` bits apart.
HWY_INLINE Words fours(Words discs, Words step) {
  const Words pairs = discs & (discs >> step);
  return pairs & (pairs >> (step + step));
}

// The bottom bits of four random columns, as 16-bit numbers.
HWY_INLINE Words draw_columns(connect_four::Lanes& lanes, std::size_t offset) {
  const hn::Repartition<std::uint16_t, WordTag> quarters;
  const auto random =
      hn::BitCast(quarters, next_random<WordLaneRandom>(WordTag(), lanes.random, offset));
  return hn::BitCast(WordTag(), hn::MulHigh(random, hn::Set(quarters, lanes.columns)) *
                                    hn::Set(quarters, lanes.stride));
}

std::uint64_t advance_connect_four(connect_four::Lanes& lanes) {
  const WordTag d;
  const Words zero = hn::Zero(d);
  const Words one = hn::Set(d, 1);
  const Words stride = hn::Set(d, lanes.stride);
  std::array<std::uint64_t, connect_four::Lanes::kCount> bottom_bits;
  for (std::size_t at = 0; at < connect_four::Lanes::kCount; at += hn::Lanes(d))
    hn::StoreU(draw_columns(lanes, at), d, &bottom_bits[at]);
  // A ply is one long dependency chain, so the vectors are interleaved to overlap their plies.
  for (int draw = 0; draw < connect_four::kDrawsPerWord; ++draw) {
    for (std::size_t at = 0; at < connect_four::Lanes::kCount; at += hn::Lanes(d)) {
      const Words bottom_bit =
          hn::ShiftRightSame(hn::LoadU(d, &bottom_bits[at]), 16 * draw) & hn::Set(d, 63);
      const Words open = hn::Load(d, &lanes.open[at]);
      const Words before = hn::Load(d, &lanes.occupied[at]);
      const Words cell = (before + (one << bottom_bit)) & open;
      const Words discs = hn::Load(d, &lanes.mine[at]) | cell;
      const Words occupied = before | cell;
      const Words lines = fours(discs, one) | fours(discs, stride) | fours(discs, stride - one) |
                          fours(discs, stride + one);
      hn::Store(discs ^ hn::IfThenZeroElse(cell == zero, occupied), d, &lanes.mine[at]);
      hn::Store(occupied, d, &lanes.occupied[at]);
      hn::Store(hn::IfThenElseZero(lines == zero, open ^ cell), d, &lanes.open[at]);
    }
  }
  return nonzero_lanes(lanes.open);
}

#endif

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitlab::internal {

HWY_EXPORT(advance_connect_four);

std::uint64_t connect_four::advance_lanes(Lanes& lanes) {
  return HWY_DYNAMIC_DISPATCH(advance_connect_four)(lanes);
}

}  // namespace pitlab::internal
#endif
