#include <pitlab/core/capabilities/sowing_display.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::string SowingBoard::as_text(const std::array<std::string, 2>& remarks) const {
  const int columns = static_cast<int>(holes.size()) / 2;
  std::array<std::string, 2> labels;
  std::array<std::string, 2> cells;
  std::string border = "+";
  for (int column = 0; column < columns; ++column) {
    border += "----+";
    for (int row = 0; row < 2; ++row) {
      const int hole = row == 0 ? column : 2 * columns - 1 - column;
      labels[row] += fmt::format("{:>4} ", hole + 1);
      cells[row] += fmt::format("|{:>3}{}", holes[hole] == 0 ? "." : std::to_string(holes[hole]),
                                hole == marked_hole ? '*' : ' ');
    }
  }
  for (int row = 0; row < 2; ++row) {
    labels[row].pop_back();
    cells[row] += fmt::format("|  player {}: {:>2} {}", row + 1, captured[row], remarks[row]);
  }
  return fmt::format("{1}\n{0}\n{2}\n{0}\n{3}\n{0}\n{4}\n", border, labels[1], cells[1], cells[0],
                     labels[0]);
}

BoardArray SowingBoard::array() const {
  BoardArray board(/*rows=*/2, static_cast<int>(holes.size()) / 2);
  std::ranges::copy(holes, board.cells.begin());
  return board;
}

Diagram SowingBoard::diagram() const {
  constexpr double kRowGap = 1.4;
  const int columns = static_cast<int>(holes.size()) / 2;
  Diagram board;
  for (int hole = 0; hole < 2 * columns; ++hole) {
    const bool player_1_row = hole < columns;
    board.places.push_back({std::to_string(hole + 1),
                            player_1_row ? hole + 1.0 : 2.0 * columns - hole,
                            player_1_row ? kRowGap : 0, holes[hole], player_1_row ? 1 : 2});
  }
  for (int seat = 0; seat < 2; ++seat) {
    board.places.push_back({fmt::format("Player {}", seat + 1), seat == 0 ? columns + 1.1 : -0.1,
                            kRowGap / 2, captured[seat], seat + 1, /*is_store=*/true, 1.1,
                            kRowGap + 1});
  }
  return board;
}

std::string lap_caption(int lap, int counters, int from, int last) {
  return fmt::format("Lap {}: {} from hole {}, the last into {}", lap, counters, from + 1,
                     last < 0 ? "the store" : fmt::format("hole {}", last + 1));
}

}  // namespace pitlab::internal
