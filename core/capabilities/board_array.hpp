// Internal. A stock game's board as a matrix of numbers, which search rules in Python read.
#pragma once

#include <array>
#include <cstdint>

namespace pitlab::internal {

// The optional member `board_array(state)` returns this. A square holds 1 or 2 for a player's
// piece and otherwise 0, and row 0 is the top. A hole holds its count, and row 0 is player 1's.
struct BoardArray {
  static constexpr int kMaxCells = 512;

  BoardArray(int rows, int columns) : rows(rows), columns(columns) {}

  int rows;
  int columns;
  std::array<std::int32_t, kMaxCells> cells;  // Row by row. The rest is left uninitialised.
};

}  // namespace pitlab::internal
