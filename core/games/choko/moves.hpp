// Internal. Choko's move codes. A code is 32 * kind + square, where the square is the one that a
// piece is placed in, moved from or removed from.
#pragma once

#include <pitlab/core/game.hpp>
#include <pitlab/core/games/choko/board.hpp>

namespace pitlab::internal::choko {

// The first code of each kind of move. Jumps and steps take four kinds each, one per direction.
inline constexpr Move kJump = 0;
inline constexpr Move kRemove = 4 * 32;
inline constexpr Move kPlace = 5 * 32;
inline constexpr Move kStep = 6 * 32;
inline constexpr Move kPass = 10 * 32;

constexpr bool is_jump(Move move) { return move < kRemove; }
constexpr bool is_capture(Move move) { return move < kPlace; }
constexpr bool is_placement(Move move) { return move >= kPlace && move < kStep; }
constexpr bool is_step(Move move) { return move >= kStep && move < kPass; }

// The bits that a move flips in the mover's and the opponent's bitboards: none for an unused code.
struct MoveEffect {
  Bitboard mine;
  Bitboard theirs;
};

inline constexpr auto kMoveEffects = [] {
  std::array<MoveEffect, kPass + 1> effects{};
  for (int square = 0; square < 32; ++square) {
    if (!on_board(square)) continue;
    const Bitboard from = 1U << square;
    effects[kPlace + square] = {from, 0};
    effects[kRemove + square] = {0, from};
    for (int direction = 0; direction < 4; ++direction) {
      const int next = square + kStrides[direction];
      const int beyond = next + kStrides[direction];
      if (!on_board(next)) continue;
      effects[kStep + 32 * direction + square] = {from | 1U << next, 0};
      if (!on_board(beyond)) continue;
      effects[kJump + 32 * direction + square] = {from | 1U << beyond, 1U << next};
    }
  }
  return effects;
}();

}  // namespace pitlab::internal::choko
