// A board of cells in rows and columns, each empty or with a piece of one player. A game that
// declares its grid gives networks the patterns of its pieces as inputs. See docs/learning.md.
#pragma once

#include <pitlab/core/diagram.hpp>

namespace pitlab {
namespace internal {

class PositionReader;
// The owner of each cell's piece, row by row from the top left: 1, 2, or 0 for an empty cell.
using Cells = std::vector<int>;

}  // namespace internal

// Rows are counted from the top, and both rows and columns from 0.
struct Grid {
  int columns;
  int rows;
  Diagram::Style style;
  bool ranks_count_upwards = false;  // Whether a1 is the bottom left, and not the top left.

  [[nodiscard]] int cell(int column, int row) const { return row * columns + column; }

  // The members below are internal.

  [[nodiscard]] std::string cell_name(int column, int row) const;
  [[nodiscard]] std::string rows_text(const internal::Cells& cells) const;
  [[nodiscard]] internal::Cells read_rows(internal::PositionReader& reader) const;
  [[nodiscard]] std::string draw(const internal::Cells& cells) const;
  [[nodiscard]] Diagram diagram(const internal::Cells& cells) const;

 private:
  [[nodiscard]] int rank(int row) const { return ranks_count_upwards ? rows - row : row + 1; }
};

}  // namespace pitlab
