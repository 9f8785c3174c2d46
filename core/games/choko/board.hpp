// Internal. Choko's bitboards. The board has 25 holes, in ranks and files as in chess. A square is
// the index of a hole's bit. An unused sixth file stops shifts from wrapping round the edge.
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

inline constexpr int kSticks = 12;  // The most pieces, called sticks, that a player can have.
inline constexpr int kRankStride = 6;
inline constexpr Bitboard kBoard = 0x1f7df7df;

// The change of square for one step in each direction: 0 east, 1 north, 2 west, 3 south.
inline constexpr std::array<int, 4> kStrides{1, kRankStride, -1, -kRankStride};

constexpr int square_at(int file, int rank) { return kRankStride * rank + file; }
// Numbers the holes from 0 to 24, rank by rank, without the gaps of the sixth file.
constexpr int hole_index(int square) { return square - square / kRankStride; }
constexpr bool on_board(int square) {
  return square >= 0 && square < 32 && (kBoard >> square & 1) != 0;
}

// The squares whose neighbour in `direction` is in `set`. The result may include off-board bits.
constexpr Bitboard shift_back(Bitboard set, int direction) {
  const int stride = kStrides[direction];
  return stride > 0 ? set >> stride : set << -stride;
}

constexpr Bitboard step_origins(Bitboard sticks, Bitboard empty, int direction) {
  return sticks & shift_back(empty, direction);
}

constexpr Bitboard jump_origins(Bitboard sticks, Bitboard enemies, Bitboard empty, int direction) {
  return sticks & shift_back(enemies & shift_back(empty, direction), direction);
}

// The sticks that can step or jump in `direction`. No stick can do both, so one set lists both.
constexpr Bitboard move_origins(Bitboard sticks, Bitboard enemies, Bitboard empty, int direction) {
  return sticks & shift_back(empty | (enemies & shift_back(empty, direction)), direction);
}

// Whether none of `sticks` can step or jump.
constexpr bool is_blocked(Bitboard sticks, Bitboard enemies) {
  const Bitboard empty = kBoard & ~(sticks | enemies);
  Bitboard movable = 0;
  for (int direction = 0; direction < 4; ++direction)
    movable |= move_origins(sticks, enemies, empty, direction);
  return movable == 0;
}

constexpr Bitboard neighbours(Bitboard set) {
  return (shift_back(set, 0) | shift_back(set, 1) | shift_back(set, 2) | shift_back(set, 3)) &
         kBoard;
}

inline constexpr int kSymmetries = 8;

// kTransformedRanks[symmetry][rank][bits] is the bitboard to which a symmetry maps a rank's five
// bits. Bit 0 of a symmetry mirrors the files, bit 1 mirrors the ranks, and bit 2 transposes.
inline constexpr auto kTransformedRanks = [] {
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
    image |= kTransformedRanks[symmetry][rank][set >> kRankStride * rank & 31];
  }
  return image;
}

}  // namespace pitlab::internal::choko
