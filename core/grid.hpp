// A board of cells in rows and columns, each empty or with a piece of one player. A game that
// declares its grid gives networks the patterns of its pieces as inputs. See
// docs/reference/formats.md.
#pragma once

#include <pitlab/core/diagram.hpp>

namespace pitlab {

// Rows are counted from the top, and both rows and columns from 0.
struct Grid {
  int columns;
  int rows;
  Diagram::Style style;
  bool ranks_count_upwards = false;  // Whether a1 is the bottom left, and not the top left.

  [[nodiscard]] int cell(int column, int row) const { return row * columns + column; }
};

}  // namespace pitlab
