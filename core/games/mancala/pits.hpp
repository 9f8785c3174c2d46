// Internal. A mancala board as 32 bytes, which fit one vector register. A pit is the index of a
// byte: a hole, or a store, which holds a player's captures. A column is a hole's index in its row.
//
//   player 1: holes in pits  0 to  8, in sowing order; store in pit 15
//   player 2: holes in pits 16 to 24, in sowing order; store in pit 31
#pragma once

#include <pitlab/core/games/mancala/rules.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <array>
#include <cstring>

namespace pitlab::internal::mancala {

inline constexpr int kPitCount = 32;
inline constexpr int kRowStride = 16;    // Player 2's pits are player 1's plus this.
inline constexpr int kStoreOffset = 15;  // A store's pit is its row's first pit plus this.
inline constexpr std::uint32_t kRowMask = (1U << kMaxHoles) - 1;

using Pits = std::array<std::uint8_t, kPitCount>;

using Bytes = std::uint8_t __attribute__((vector_size(kPitCount)));

// Adds byte by byte, modulo 256, so that `delta` can also take counters away.
inline void add(Pits& pits, const Pits& delta) {
  Bytes sum;
  Bytes addend;
  std::memcpy(&sum, pits.data(), kPitCount);
  std::memcpy(&addend, delta.data(), kPitCount);
  sum += addend;
  std::memcpy(pits.data(), &sum, kPitCount);
}

// Empties two holes, which may be the same, into the store of `seat`. It writes the whole board at
// once, because reading that as a vector after writing single bytes would stall the processor.
inline void bank_two(Pits& pits, int seat, std::uint8_t one, std::uint8_t other) {
  constexpr Bytes kPits{0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  const auto store = static_cast<std::uint8_t>(kRowStride * seat + kStoreOffset);
  const auto taken =
      static_cast<std::uint8_t>(pits[one] + pits[other] * static_cast<int>(one != other));
  Bytes board;
  std::memcpy(&board, pits.data(), kPitCount);
  board &= reinterpret_cast<Bytes>((kPits != one) & (kPits != other));
  board += reinterpret_cast<Bytes>(kPits == store) & taken;
  std::memcpy(pits.data(), &board, kPitCount);
}

// Returns a bit for each pit that is not empty.
inline std::uint32_t nonempty_pits(const Pits& pits) {
#if defined(__AVX2__) && defined(__BMI2__)
  const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(pits.data()));
  return ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
#else
  constexpr std::uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  std::uint32_t bits = 0;
  const auto words = std::bit_cast<std::array<std::uint64_t, 4> >(pits);
  for (int i = 0; i < 4; ++i) {
    const std::uint64_t high_bits = (((words[i] & kLowBits) + kLowBits) | words[i]) & ~kLowBits;
    bits |= static_cast<std::uint32_t>((high_bits >> 7) * 0x0102040810204080 >> 56) << 8 * i;
  }
  return bits;
#endif
}

// Returns a bit for each column in the row of `seat` that is not empty.
inline std::uint32_t nonempty_columns(const Pits& pits, int seat) {
  return nonempty_pits(pits) >> kRowStride * seat & kRowMask;
}

}  // namespace pitlab::internal::mancala
