// Internal. Choko's bitboards. An unused sixth file stops shifts from wrapping round the edge.
//
//   5 | 24 25 26 27 28
//   4 | 18 19 20 21 22
//   3 | 12 13 14 15 16
//   2 |  6  7  8  9 10
//   1 |  0  1  2  3  4
//        a  b  c  d  e
#pragma once

#include <array>
#include <cstdint>

namespace pitlab::internal::choko {

using Bitboard = std::uint32_t;

inline constexpr int kSticks = 12;
inline constexpr int kRankStride = 6;
inline constexpr Bitboard kBoard = 0x1f7df7df;

// East, north, west, south.
inline constexpr std::array<int, 4> kStrides{1, kRankStride, -1, -kRankStride};

constexpr int square_at(int file, int rank) { return kRankStride * rank + file; }
constexpr bool on_board(int square) {
  return square >= 0 && square < 32 && (kBoard >> square & 1) != 0;
}

// The holes whose neighbour in a direction is in `set`. The result needs masking with real holes.
constexpr Bitboard behind(Bitboard set, int direction) {
  const int stride = kStrides[direction];
  return stride > 0 ? set >> stride : set << -stride;
}

constexpr Bitboard steppers(Bitboard sticks, Bitboard empty, int direction) {
  return sticks & behind(empty, direction);
}

constexpr Bitboard jumpers(Bitboard sticks, Bitboard enemies, Bitboard empty, int direction) {
  return sticks & behind(enemies & behind(empty, direction), direction);
}

// A stick can step or jump in one direction, never both, so one set holds both kinds of move.
constexpr Bitboard movers(Bitboard sticks, Bitboard enemies, Bitboard empty, int direction) {
  return sticks & behind(empty | (enemies & behind(empty, direction)), direction);
}

// Whether no stick can step or jump.
constexpr bool is_blocked(Bitboard sticks, Bitboard enemies) {
  const Bitboard empty = kBoard & ~(sticks | enemies);
  Bitboard free = 0;
  for (int direction = 0; direction < 4; ++direction)
    free |= movers(sticks, enemies, empty, direction);
  return free == 0;
}

constexpr Bitboard neighbours(Bitboard set) {
  return (behind(set, 0) | behind(set, 1) | behind(set, 2) | behind(set, 3)) & kBoard;
}

inline constexpr int kSymmetries = 8;

// The image of each rank's five bits under each rotation and reflection.
inline constexpr auto kRankImages = [] {
  std::array<std::array<std::array<Bitboard, 32>, 5>, kSymmetries> images{};
  for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
    for (int hole = 0; hole < 25; ++hole) {
      const int file = (symmetry & 1) != 0 ? 4 - hole % 5 : hole % 5;
      const int rank = (symmetry & 2) != 0 ? 4 - hole / 5 : hole / 5;
      const int image = (symmetry & 4) != 0 ? kRankStride * file + rank : square_at(file, rank);
      for (int bits = 0; bits < 32; ++bits) {
        images[symmetry][hole / 5][bits] |= static_cast<Bitboard>(bits >> hole % 5 & 1) << image;
      }
    }
  }
  return images;
}();

constexpr Bitboard transform(Bitboard set, int symmetry) {
  Bitboard image = 0;
  for (int rank = 0; rank < 5; ++rank) {
    image |= kRankImages[symmetry][rank][set >> kRankStride * rank & 31];
  }
  return image;
}

}  // namespace pitlab::internal::choko
