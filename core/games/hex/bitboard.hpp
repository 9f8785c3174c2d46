// Internal. A set of Hex's cells, in three words. Bit 14 * row + column is a cell, with a1 at the
// top left. The fourteenth column is never used, and keeps a row from running on into the next.
//
//    0  1  2 ...        Cell 15 touches 1 and 2 above it, 14 and 16 beside it,
//     14 15 16 ...      and 28 and 29 below it.
//      28 29 30 ...
#pragma once

#include <pitlab/core/kernels/bits.hpp>

#include <array>

namespace pitlab::internal::hex {

inline constexpr int kMaxSize = 13;
inline constexpr int kStride = kMaxSize + 1;

struct Bitboard {
  std::array<std::uint64_t, 3> words{};

  static Bitboard of(int cell) {
    const auto word = [cell](int i) {
      return static_cast<std::uint64_t>(cell / 64 == i) << cell % 64;
    };
    return {{word(0), word(1), word(2)}};
  }

  [[nodiscard]] bool any() const { return (words[0] | words[1] | words[2]) != 0; }
  [[nodiscard]] bool has(int cell) const { return (words[cell / 64] >> cell % 64 & 1) != 0; }
  [[nodiscard]] int count() const {
    return std::popcount(words[0]) + std::popcount(words[1]) + std::popcount(words[2]);
  }

  // The nth lowest cell alone, where n counts from 0.
  [[nodiscard]] Bitboard nth(int n) const {
    const int past_first = n - std::popcount(words[0]);
    const auto in_word = [&](int i, int index) {
      return index < 64 ? nth_bit(words[i], index) : 0;
    };
    return {
        {in_word(0, n), in_word(1, past_first), in_word(2, past_first - std::popcount(words[1]))}};
  }

  // The set must not be empty.
  [[nodiscard]] int lowest() const {
    if (words[0] != 0) return std::countr_zero(words[0]);
    return words[1] != 0 ? 64 + std::countr_zero(words[1]) : 128 + std::countr_zero(words[2]);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (int i = 0; i < 3; ++i) for_each_bit(words[i], [&](int bit) { visit(64 * i + bit); });
  }

  friend Bitboard operator|(const Bitboard& a, const Bitboard& b) {
    return {{a.words[0] | b.words[0], a.words[1] | b.words[1], a.words[2] | b.words[2]}};
  }
  friend Bitboard operator&(const Bitboard& a, const Bitboard& b) {
    return {{a.words[0] & b.words[0], a.words[1] & b.words[1], a.words[2] & b.words[2]}};
  }
  // The cells of `a` that are not in `b`.
  friend Bitboard operator-(const Bitboard& a, const Bitboard& b) {
    return {{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1], a.words[2] & ~b.words[2]}};
  }
  // Both shifts are by 1 to 63 bits.
  Bitboard operator<<(int n) const {
    return {{words[0] << n, words[1] << n | words[0] >> (64 - n),
             words[2] << n | words[1] >> (64 - n)}};
  }
  Bitboard operator>>(int n) const {
    return {{words[0] >> n | words[1] << (64 - n), words[1] >> n | words[2] << (64 - n),
             words[2] >> n}};
  }
};

// These cells and all that touch them. The result may include bits that are off the board.
inline Bitboard with_neighbours(const Bitboard& cells) {
  const Bitboard and_left = cells | cells >> 1;
  const Bitboard and_right = cells | cells << 1;
  return and_left | and_right | and_left << kStride | and_right >> kStride;
}

// The bits that touch at least two of these cells.
inline Bitboard touching_two(const Bitboard& cells) {
  Bitboard once;
  Bitboard twice;
  for (const int step : {1, kStride - 1, kStride}) {
    const Bitboard before = cells >> step;
    const Bitboard after = cells << step;
    twice = twice | (before & after) | (once & (before | after));
    once = once | before | after;
  }
  return twice;
}

// The `stones` that are among `seeds`, or are joined to those by a chain of stones.
inline Bitboard flood(const Bitboard& seeds, const Bitboard& stones) {
  Bitboard reached = seeds & stones;
  for (Bitboard added = reached; added.any(); reached = reached | added)
    added = (with_neighbours(added) & stones) - reached;
  return reached;
}

}  // namespace pitlab::internal::hex
