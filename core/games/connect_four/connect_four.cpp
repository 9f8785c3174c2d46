#include <pitlab/core/errors.hpp>
#include <pitlab/core/games/connect_four/connect_four.hpp>

#include <fmt/format.h>

#include <numeric>

namespace pitlab::internal {

Description ConnectFour::describe() {
  return {"connect_four",
          "Drop discs into the columns of an upright frame; four in a line wins.",
          {Option::integer("columns", 7, 4, kMaxColumns,
                           "the number of columns; columns x (rows + 1) may be at most 64"),
           Option::integer("rows", 6, 4, 15, "the discs that a column holds")}};
}

ConnectFour::ConnectFour(const Options& options)
    : GridGame({static_cast<int>(options.integer("columns")),
                static_cast<int>(options.integer("rows")), Diagram::Style::kDroppedDiscs,
                /*ranks_count_upwards=*/true}),
      stride_(grid().rows + 1) {
  const int columns = grid().columns;
  if (columns * stride_ > 64) {
    throw InputError(
        fmt::format("connect_four with {} columns has at most {} rows, since columns x (rows + 1) "
                    "is at most 64",
                    columns, 64 / columns - 1));
  }
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < grid().rows; ++row) {
      const Bitboard cell = Bitboard{1} << bit_at(column, row);
      column_cells_[column] |= cell;
      column_of_bit_[bit_at(column, row)] = static_cast<std::uint8_t>(column);
      if (row % 2 == 0) top_and_alternate_rows_ |= cell;
    }
    board_ |= column_cells_[column];
    bottom_row_ |= Bitboard{1} << column * stride_;
  }

  const std::span order(centre_first_.data(), columns);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](int column) { return std::abs(2 * column + 1 - columns); });

  std::array<int, 64> lines_through{};
  for (const int step : {1, stride_, stride_ - 1, stride_ + 1}) {
    for_each_bit(board_ & board_ >> step & board_ >> 2 * step & board_ >> 3 * step, [&](int first) {
      for (int i = 0; i < 4; ++i) ++lines_through[first + i * step];
    });
  }
  for (std::size_t k = 0; k < line_count_bits_.size(); ++k) {
    for (int bit = 0; bit < 64; ++bit)
      line_count_bits_[k] |= static_cast<Bitboard>(lines_through[bit] >> k & 1) << bit;
  }
}

ConnectFour::State ConnectFour::state_of(const Cells& cells, Mover side) const {
  State state{pieces_of(cells, side), pieces_of(cells, opponent_of(side)), side};
  if (((state.occupied() + bottom_row_) & state.occupied()) != 0)
    throw InputError("a disc has an empty cell below it");
  state.lost = has_four(state.mine) || has_four(state.theirs);
  return state;
}

int ConnectFour::playout(State state, Rng& rng) const {
  Rng local = rng;  // A copy can stay in a register.
  Bitboard occupied = state.occupied();
  while (!state.lost && occupied != board_) {
    const Bitboard cell = random_bit((occupied + bottom_row_) & board_, local);
    occupied |= cell;
    drop(state, cell);
  }
  rng = local;
  return state.lost ? -sign_of(state.side) : 0;
}

std::array<int, ConnectFour::kFeatures.size()> ConnectFour::features(const State& state) const {
  const Bitboard empty = board_ & ~state.occupied();
  // If the board fills, the player who makes the last move gets the top row, and every other one.
  const Bitboard my_rows =
      std::popcount(empty) % 2 == 1 ? top_and_alternate_rows_ : ~top_and_alternate_rows_;
  const auto pairs = [&](Bitboard discs) {
    int count = 0;
    const Bitboard open = discs | empty;
    for (const int step : sideways_steps()) {
      const Bitboard two_open = open & open >> step;
      const Bitboard one_of_two = discs ^ discs >> step;
      const Bitboard both_of_two = discs & discs >> step;
      count += std::popcount(
          two_open & two_open >> 2 * step &
          ((one_of_two & one_of_two >> 2 * step) |
           ((both_of_two ^ both_of_two >> 2 * step) & ~(one_of_two | one_of_two >> 2 * step))));
    }
    return count;
  };
  int centre = 0;
  for (std::size_t k = 0; k < line_count_bits_.size(); ++k) {
    centre += (1 << k) * (std::popcount(state.mine & line_count_bits_[k]) -
                          std::popcount(state.theirs & line_count_bits_[k]));
  }
  const Bitboard mine = threats(state.mine, state);
  const Bitboard theirs = threats(state.theirs, state);
  const int at_most = value_against_follow_up(state);
  const int sign = sign_of(state.side);
  return {sign * (std::popcount(mine) - std::popcount(theirs)),
          sign * (std::popcount(mine & my_rows) - std::popcount(theirs & ~my_rows)),
          sign * (pairs(state.mine) - pairs(state.theirs)),
          sign * centre,
          sign * static_cast<int>((mine & playable(state)) != 0),
          -sign * static_cast<int>(at_most < 1),
          -sign * static_cast<int>(at_most < 0),
          sign};
}

std::vector<std::string> ConnectFour::rules_in_words() const {
  return {fmt::format("The frame has {} columns and {} rows. In a turn you drop a disc into a "
                      "column that is not full, and it falls to the lowest empty cell.",
                      grid().columns, grid().rows),
          "Four of your discs in a line win: along a row, a column or a diagonal. If the frame "
          "fills first, the game is drawn."};
}

}  // namespace pitlab::internal
