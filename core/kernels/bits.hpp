// Internal. Bit manipulation and hashing. Results are the same with and without BMI2 instructions.
#pragma once

#include <pitlab/core/rng.hpp>

#include <bit>
#include <cstdint>

#ifdef __BMI2__
#include <immintrin.h>
#endif

namespace pitlab::internal {

// The index of the nth lowest set bit, where n counts from 0.
inline int nth_set_bit(std::uint64_t bits, int n) {
#ifdef __BMI2__
  return std::countr_zero(_pdep_u64(std::uint64_t{1} << n, bits));
#else
  for (; n > 0; --n) bits &= bits - 1;
  return std::countr_zero(bits);
#endif
}

// The nth lowest set bit alone, for any n below 64. It is 0 if n is negative, or there are too few.
inline std::uint64_t nth_bit(std::uint64_t bits, int n) {
#ifdef __BMI2__
  return _pdep_u64(static_cast<std::uint64_t>(n >= 0) << (n & 63), bits);
#else
  if (n < 0 || n >= std::popcount(bits)) return 0;
  return std::uint64_t{1} << nth_set_bit(bits, n);
#endif
}

// The bits that `mask` selects, moved together to the low end.
inline std::uint64_t extract_bits(std::uint64_t bits, std::uint64_t mask) {
#ifdef __BMI2__
  return _pext_u64(bits, mask);
#else
  std::uint64_t extracted = 0;
  for (bits &= mask; bits != 0; bits &= bits - 1)
    extracted |= std::uint64_t{1} << std::popcount(mask & ((bits & -bits) - 1));
  return extracted;
#endif
}

// One of the set bits alone, each being equally likely.
inline std::uint64_t random_bit(std::uint64_t bits, Rng& rng) {
  return nth_bit(bits, rng.below(std::popcount(bits)));
}

// Exchanges the bits under `mask` with those that are `distance` places higher.
constexpr std::uint64_t swap_bits(std::uint64_t bits, std::uint64_t mask, int distance) {
  const std::uint64_t differing = (bits ^ bits >> distance) & mask;
  return bits ^ differing ^ differing << distance;
}

// Reverses the bits within each byte, which mirrors a board that has a byte for each row.
constexpr std::uint64_t mirror_bytes(std::uint64_t bits) {
  bits = swap_bits(bits, 0x5555555555555555, 1);
  bits = swap_bits(bits, 0x3333333333333333, 2);
  return swap_bits(bits, 0x0f0f0f0f0f0f0f0f, 4);
}

template <class Visit>
inline void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Calls `test` with the index of each set bit, lowest first, until it returns true.
template <class Test>
[[gnu::always_inline]] inline bool any_bit(std::uint64_t bits, Test test) {
  for (; bits != 0; bits &= bits - 1) {
    if (test(std::countr_zero(bits))) return true;
  }
  return false;
}

// A ternary operator without a branch, for conditions that the processor cannot predict.
template <class T>
constexpr T branchless_select(bool condition, T if_true, T if_false) {
  return if_false ^ ((if_true ^ if_false) & static_cast<T>(-static_cast<T>(condition)));
}

// Jimafesosh and Kalah keep a row of six holes in a word, one byte per hole, each below 128.
inline constexpr std::uint64_t kLowBitOfSixBytes = 0x010101010101;

constexpr int byte_at(std::uint64_t row, int index) {
  return static_cast<int>(row >> (8 * index) & 0xff);
}

// Turns each nonzero byte among the low six into 1, and clears all other bytes.
constexpr std::uint64_t nonzero_bytes(std::uint64_t row) {
  return (row + 0x7f * kLowBitOfSixBytes) >> 7 & kLowBitOfSixBytes;
}

// A six-bit mask in which bit i is set if byte i of the row is nonzero.
inline std::uint64_t nonzero_byte_mask(std::uint64_t row) {
#ifdef __BMI2__
  return _pext_u64(row + 0x7f * kLowBitOfSixBytes, 0x80 * kLowBitOfSixBytes);
#else
  return nonzero_bytes(row) * 0x0102040810204080 >> 56;
#endif
}

constexpr int sum_of_six_bytes(std::uint64_t row) { return byte_at(row * kLowBitOfSixBytes, 5); }

// Hashes two words by multiplying them to 128 bits and folding the halves, as wyhash does.
constexpr std::uint64_t hash_words(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a ^ 0xa0761d6478bd642f) * (b ^ 0xe7037ed1a0b428db);
  const auto folded = static_cast<std::uint64_t>(product >> 64 ^ product);
  return folded * 0x9e3779b97f4a7c15;
}

// Maps a hash evenly onto 0 to size - 1 without a division (Lemire's multiply-and-shift reduction).
constexpr std::uint64_t hash_to_index(std::uint64_t hash, std::uint64_t size) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(hash) * size >> 64);
}

}  // namespace pitlab::internal
