// Internal. How the cells of a Grid are named, written, read and drawn.
#pragma once

#include <pitlab/core/games/common/notation.hpp>
#include <pitlab/core/grid.hpp>

namespace pitlab::internal {

// The owner of each cell's piece, row by row from the top left: 1, 2, or 0 for an empty cell.
using Cells = std::vector<int>;

struct GridNotation : Grid {
  [[nodiscard]] std::string cell_name(int column, int row) const;
  [[nodiscard]] std::string rows_text(const Cells& cells) const;
  [[nodiscard]] Cells read_rows(PositionReader& reader) const;
  [[nodiscard]] std::string draw(const Cells& cells) const;
  [[nodiscard]] Diagram diagram(const Cells& cells) const;

 private:
  [[nodiscard]] int rank(int row) const { return ranks_count_upwards ? rows - row : row + 1; }
};

}  // namespace pitlab::internal
