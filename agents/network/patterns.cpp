#include <pitlab/agents/network/patterns.hpp>

namespace pitlab::internal {
namespace {

struct Offset {
  int right;
  int down;
};
using Shape = std::vector<Offset>;

std::vector<Shape> lines_of(int length) {
  std::vector<Shape> lines;
  for (const Offset step : {Offset{1, 0}, {0, 1}, {1, 1}, {-1, 1}}) {
    Shape& line = lines.emplace_back();
    for (int i = 0; i < length; ++i) line.push_back({i * step.right, i * step.down});
  }
  return lines;
}

std::vector<Shape> shapes_for(const Grid& grid) {
  const int longest = std::max(grid.columns, grid.rows);
  if (grid.style == Diagram::Style::kHoles) return lines_of(std::min(longest, 5));
  if (grid.style == Diagram::Style::kDroppedDiscs) return lines_of(std::min(longest, 4));
  if (grid.style == Diagram::Style::kHexagons)
    return {{{0, 0}, {1, 0}, {0, 1}}, {{0, 0}, {-1, 1}, {0, 1}}};
  return {{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
}

// The cells of every copy of the shapes that lies within the grid.
std::vector<std::vector<int>> placements(const Grid& grid, const std::vector<Shape>& shapes) {
  std::vector<std::vector<int>> found;
  for (const Shape& shape : shapes) {
    for (int origin = 0; origin < grid.columns * grid.rows; ++origin) {
      std::vector<int> cells;
      for (const Offset offset : shape) {
        const int column = origin % grid.columns + offset.right;
        const int row = origin / grid.columns + offset.down;
        if (column >= 0 && column < grid.columns && row < grid.rows)
          cells.push_back(grid.cell(column, row));
      }
      if (cells.size() == shape.size()) found.push_back(std::move(cells));
    }
  }
  return found;
}

int nonempty_patterns(const std::vector<int>& cells) {
  return std::array{0, 2, 8, 26, 80, 242}.at(cells.size());
}

// Player 2 sees the board turned so that his task looks like player 1's, and so what a network
// learns for one player serves the other.
int cell_seen_by_player_2(const Grid& grid, int cell) {
  const int across = cell % grid.columns;
  const int down = cell / grid.columns;
  if (grid.style == Diagram::Style::kChequered) return grid.cell(across, grid.rows - 1 - down);
  if (grid.style == Diagram::Style::kHexagons && grid.columns == grid.rows)
    return grid.cell(down, across);
  return cell;
}

}  // namespace

Patterns::Patterns(const Grid& grid, bool has_other_inputs)
    : cell_count_(grid.columns * grid.rows) {
  std::vector<std::vector<int>> tuples = placements(grid, shapes_for(grid));
  for (const std::vector<int>& cells : tuples) first_single_cell_input_ += nonempty_patterns(cells);
  if (first_single_cell_input_ > kMaxInputs) {
    tuples.clear();
    first_single_cell_input_ = 0;
  }
  if (tuples.empty() || !has_other_inputs || grid.style != Diagram::Style::kHoles) {
    for (int cell = 0; cell <= seat_cell(); ++cell) tuples.push_back({cell});
  }

  groups_ = tuples.size() / kGroupSize + 1;
  terms_.resize(3 * (seat_cell() + 1) * groups_);
  tuples_by_cell_.resize((seat_cell() + 1) * groups_);
  for (const std::vector<int>& cells : tuples) {
    const std::size_t group = first_inputs_.size() / kGroupSize;
    const std::size_t place = first_inputs_.size() % kGroupSize;
    for (int power = 1; const std::size_t cell : cells) {
      for (const int digit : {1, 2})
        terms_[(3 * cell + digit) * groups_ + group].bytes[place] = digit * power;
      tuples_by_cell_[cell * groups_ + group] |= std::uint64_t{1} << place;
      power *= 3;
    }
    first_inputs_.push_back(input_count_);
    input_count_ += cells[0] == seat_cell() ? 1 : nonempty_patterns(cells);
  }
  for (int cell = 0; cell <= seat_cell(); ++cell) {
    seen_cells_[0].push_back(cell);
    seen_cells_[1].push_back(cell < cell_count_ ? cell_seen_by_player_2(grid, cell) : cell);
  }
}

void Patterns::put_last_of(int count) {
  const int shift = count - input_count_ - first_input_;
  first_input_ += shift;
  first_single_cell_input_ += shift;
  for (int& first : first_inputs_) first += shift;
}

Patterns::View::View(const Patterns& patterns, int seat)
    : patterns_(patterns),
      seen_cells_(patterns.seen_cells_[seat].data()),
      groups_(patterns.groups_),
      digit_of_owner_{0, static_cast<std::uint8_t>(1 + seat), static_cast<std::uint8_t>(2 - seat)} {
  std::fill_n(digits_.begin(), patterns.seat_cell() + 1, 0);
  std::fill_n(patterns_now_.begin(), groups_, Group());
  std::fill_n(changed_.begin(), groups_, 0);
  if (seat == 1) set(patterns.seat_cell(), /*owner=*/2);
}

}  // namespace pitlab::internal
