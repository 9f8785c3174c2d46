// Internal. Lines of discs on Othello's 8x8 bitboard, in which bit 8 * row + column is a square.
#pragma once

#include <pitlab/core/kernels/bits.hpp>

#include <array>

namespace pitlab::internal::othello {

using Bitboard = std::uint64_t;

// A disc in the first or last column can be bracketed only within that column. Leaving such discs
// out of the other lines also keeps those from running on into the next row.
inline constexpr Bitboard kInnerColumns = 0x7e7e7e7e7e7e7e7e;
// The distances between neighbouring bits along a row, a column and the two diagonals.
inline constexpr std::array kSteps{1, 8, 7, 9};

// The squares just past a line of `theirs` that begins next to one of `mine`, empty or not.
[[gnu::always_inline]] inline Bitboard bracketing_squares(Bitboard mine, Bitboard theirs) {
  Bitboard squares = 0;
#pragma GCC unroll 4
  for (const int step : kSteps) {
    const Bitboard flippable = step == 8 ? theirs : theirs & kInnerColumns;
    // A line has at most six discs. It is followed one, one, two and two squares at a time.
    const Bitboard pairs = flippable & flippable << step;
    Bitboard up = flippable & mine << step;
    Bitboard down = flippable & mine >> step;
    up |= flippable & up << step;
    down |= flippable & down >> step;
    for (int twice = 0; twice < 2; ++twice) {
      up |= pairs & up << 2 * step;
      down |= pairs >> step & down >> 2 * step;
    }
    squares |= up << step | down >> step;
  }
  return squares;
}

// For each square and each of kSteps, the squares from it to the rim: to higher bits, and to lower.
struct Rays {
  std::array<Bitboard, 4> up;
  std::array<Bitboard, 4> down;
};

inline constexpr auto kRays = [] {
  constexpr std::array kColumnSteps{1, 0, -1, 1};
  std::array<Rays, 64> rays{};
  for (int from = 0; from < 64; ++from) {
    for (int line = 0; line < 4; ++line) {
      int column = from % 8 + kColumnSteps[line];
      for (int to = from + kSteps[line]; to < 64 && column >= 0 && column < 8; to += kSteps[line]) {
        rays[from].up[line] |= Bitboard{1} << to;
        rays[to].down[line] |= Bitboard{1} << from;
        column += kColumnSteps[line];
      }
    }
  }
  return rays;
}();

// The discs that a move flips. Along each ray, it finds the first square that is not the
// opponent's. If that is the mover's, the squares before it are flipped.
[[gnu::always_inline]] inline Bitboard flips(int square, Bitboard mine, Bitboard theirs) {
  Bitboard flipped = 0;
#pragma GCC unroll 4
  for (int line = 0; line < 4; ++line) {
    const Bitboard up = kRays[square].up[line];
    const Bitboard stops_up = up & ~theirs;
    const Bitboard bracket_up = stops_up & -stops_up & mine;
    flipped |= up & (bracket_up - static_cast<Bitboard>(bracket_up != 0));

    const Bitboard down = kRays[square].down[line];
    const Bitboard first_down = Bitboard{1} << 63 >> std::countl_zero((down & ~theirs) | 1);
    flipped |= down & -((first_down & down & mine) << 1);
  }
  return flipped;
}

// The squares that touch any of these, on the 8x8 board. It may include some of them.
constexpr Bitboard neighbours(Bitboard squares) {
  const Bitboard sideways =
      (squares << 1 & 0xfefefefefefefefe) | (squares >> 1 & 0x7f7f7f7f7f7f7f7f);
  return sideways | (squares | sideways) << 8 | (squares | sideways) >> 8;
}

// Applies one of the square's eight symmetries: its bits mirror the columns, mirror the rows, and
// exchange rows with columns.
constexpr Bitboard transform(Bitboard squares, int symmetry) {
  if ((symmetry & 1) != 0) squares = mirror_bytes(squares);
  if ((symmetry & 2) != 0) squares = __builtin_bswap64(squares);
  if ((symmetry & 4) != 0) {
    squares = swap_bits(squares, 0x00aa00aa00aa00aa, 7);
    squares = swap_bits(squares, 0x0000cccc0000cccc, 14);
    squares = swap_bits(squares, 0x00000000f0f0f0f0, 28);
  }
  return squares;
}

}  // namespace pitlab::internal::othello
