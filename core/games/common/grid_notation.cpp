#include <pitlab/core/games/common/grid_notation.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <numbers>

namespace pitlab::internal {
namespace {

constexpr std::string_view kCellMarks = ".xo";  // For nobody, player 1 and player 2.

}  // namespace

std::string GridNotation::cell_name(int column, int row) const {
  return static_cast<char>('a' + column) + std::to_string(rank(row));
}

std::string GridNotation::rows_text(const Cells& cells) const {
  std::string text;
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    if (cell > 0 && cell % columns == 0) text += '/';
    text += kCellMarks[cells[cell]];
  }
  return text;
}

Cells GridNotation::read_rows(PositionReader& reader) const {
  const std::string board = reader.field("the board");
  const auto lines = split(board, '/');
  if (std::ssize(lines) != rows)
    reader.fail(fmt::format("the board must be {} rows with '/' between", rows));
  Cells cells;
  for (const std::string_view line : lines) {
    if (std::ssize(line) != columns || line.find_first_not_of(kCellMarks) != std::string_view::npos)
      reader.fail(fmt::format("a row must be {} of x, o and '.', not {}", columns, quote(line)));
    for (const char mark : line) cells.push_back(static_cast<int>(kCellMarks.find(mark)));
  }
  return cells;
}

std::string GridNotation::draw(const Cells& cells) const {
  // A disc is dropped by its column's number, so rows then need no label.
  const bool dropped = style == Diagram::Style::kDroppedDiscs;
  const int cell_width = dropped && columns > 9 ? 3 : 2;
  std::string board;
  for (int row = 0; row < rows; ++row) {
    const int indent = style == Diagram::Style::kHexagons ? row : 0;
    if (!dropped) board += fmt::format("{:>{}}", rank(row), 2 + indent);
    for (int column = 0; column < columns; ++column)
      board += fmt::format("{:>{}}", kCellMarks[cells[cell(column, row)]], cell_width);
    board += '\n';
  }
  std::string labels = dropped ? "" : "  ";
  for (int column = 0; column < columns; ++column) {
    labels += dropped ? fmt::format("{:>{}}", column + 1, cell_width)
                      : fmt::format(" {:c}", 'a' + column);
  }
  if (style == Diagram::Style::kHexagons) board += "x joins top and bottom; o, left and right.\n";
  return ranks_count_upwards ? board + labels + '\n' : labels + '\n' + board;
}

Diagram GridNotation::diagram(const Cells& cells) const {
  const bool hexagons = style == Diagram::Style::kHexagons;
  Diagram board{.places = {}, .pieces_have_owners = true, .style = style};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int owner = cells[cell(column, row)];
      board.places.push_back({cell_name(column, row), column + (hexagons ? row / 2.0 : 0),
                              row * (hexagons ? std::numbers::sqrt3 / 2 : 1), owner == 0 ? 0 : 1,
                              owner});
    }
  }
  return board;
}

}  // namespace pitlab::internal
