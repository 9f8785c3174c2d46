// Internal. SIMD helpers that the games' batch playouts share. The toggling include guard lets
// Highway compile this header once for each instruction set.
#if defined(PITLAB_CORE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PITLAB_CORE_LANES_INL
#undef PITLAB_CORE_LANES_INL
#else
#define PITLAB_CORE_LANES_INL
#endif

#include <pitlab/core/kernels/lanes.hpp>

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace pitlab::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// SmallFastChaotic::next in every lane. Word k of lane i's generator is words[k][offset + i].
template <class Generator, class D, class Words>
HWY_INLINE hn::Vec<D> next_random(D d, Words& words, std::size_t offset) {
  constexpr int kBits = 8 * sizeof(hn::TFromD<D>);
  const auto a = hn::Load(d, &words[0][offset]);
  const auto b = hn::Load(d, &words[1][offset]);
  const auto c = hn::Load(d, &words[2][offset]);
  const auto counter = hn::Load(d, &words[3][offset]);
  const auto result = a + b + counter;
  const auto rotated =
      hn::ShiftLeft<Generator::kRotate>(c) | hn::ShiftRight<kBits - Generator::kRotate>(c);
  hn::Store(b ^ hn::ShiftRight<Generator::kRight>(b), d, &words[0][offset]);
  hn::Store(c + hn::ShiftLeft<Generator::kLeft>(c), d, &words[1][offset]);
  hn::Store(rotated + result, d, &words[2][offset]);
  hn::Store(counter + hn::Set(d, 1), d, &words[3][offset]);
  return result;
}

// For each byte lane, a random number from 0 to count - 1, or 0 where count is 0.
template <class D>
HWY_INLINE hn::Vec<D> random_below(D d, ByteLaneGenerators& random, std::size_t offset,
                                   hn::Vec<D> count) {
  const hn::Repartition<std::uint16_t, D> wide;
  const auto counts = hn::BitCast(wide, count);
  const auto even = next_random<ByteLaneRandom>(wide, random.words, offset / 2);
  const auto odd =
      next_random<ByteLaneRandom>(wide, random.words, offset / 2 + ByteLaneGenerators::kHalf);
  // The odd lanes' counts are in the high bytes of 16-bit words, and so their results land there.
  const auto high_bytes = hn::Set(wide, 0xff00);
  return hn::BitCast(d, hn::MulHigh(even, hn::AndNot(high_bytes, counts)) |
                            (hn::MulHigh(odd, counts & high_bytes) & high_bytes));
}

// Converts a vector mask to an integer with one bit per lane.
template <class D>
HWY_INLINE std::uint64_t lane_bits(D d, hn::Mask<D> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

// A vector of 64-bit bitboards.
using WordTag = hn::ScalableTag<std::uint64_t>;
using Words = hn::Vec<WordTag>;

// A bit for each word that is not zero.
template <std::size_t kCount>
HWY_INLINE std::uint64_t nonzero_lanes(const std::array<std::uint64_t, kCount>& words) {
  const WordTag d;
  std::uint64_t zeros = 0;
  for (std::size_t at = 0; at < kCount; at += hn::Lanes(d))
    zeros |= lane_bits(d, hn::Load(d, &words[at]) == hn::Zero(d)) << at;
  return ~zeros & ~std::uint64_t{0} >> (64 - kCount);
}

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
