// Internal. A sowing board as one vector of bytes. A byte's index is its place.
//
//   0 to 8: player 1's holes, in sowing order     15: his captures
//   16 to 24: player 2's                          31: his captures
#pragma once

#include <pitlab/core/games/mancala/rules.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <array>
#include <cstring>

namespace pitlab::internal::mancala {

inline constexpr int kPlaces = 32;
inline constexpr int kSide = 16;
inline constexpr int kStore = 15;
inline constexpr std::uint32_t kRowPlaces = (1U << kMostHoles) - 1;

using Pits = std::array<std::uint8_t, kPlaces>;

// Byte by byte, wrapping.
inline void add(Pits& pits, const Pits& change) {
  using Bytes = std::uint8_t __attribute__((vector_size(kPlaces)));
  Bytes sum;
  Bytes more;
  std::memcpy(&sum, pits.data(), kPlaces);
  std::memcpy(&more, change.data(), kPlaces);
  sum += more;
  std::memcpy(pits.data(), &sum, kPlaces);
}

// A bit for each place that is not empty.
inline std::uint32_t filled(const Pits& pits) {
#if defined(__AVX2__) && defined(__BMI2__)
  const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(pits.data()));
  return ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
#else
  constexpr std::uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  std::uint32_t bits = 0;
  for (int shift = 0;
       const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 4> >(pits)) {
    const std::uint64_t high_bits = (((word & kLowBits) + kLowBits) | word) & ~kLowBits;
    bits |= static_cast<std::uint32_t>((high_bits >> 7) * 0x0102040810204080 >> 56) << shift;
    shift += 8;
  }
  return bits;
#endif
}

// The columns of a row that are not empty.
inline std::uint32_t filled_columns(const Pits& pits, int seat) {
  return filled(pits) >> kSide * seat & kRowPlaces;
}

}  // namespace pitlab::internal::mancala
