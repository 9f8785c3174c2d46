// Internal. What the games on a grid of cells share: notation, pictures and observations.
//
// A position is the rows from the top, with x for player 1 and o for player 2, and then the player
// to move: `..../.ox./.xo./.... 1`.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/games/common/grid_notation.hpp>

#include <string>
#include <vector>

namespace pitlab::internal {

// The base of a game G on a grid of at most kMaxCells. G has `owner_at(state, column, row)`, and
// `state_of(cells, side)`, which throws InputError if its states cannot hold those cells.
template <class G, class State, int kMaxCells>
class GridGame {
 public:
  static constexpr bool kKeepsContract = true;
  // Players write these games' move lists without spaces, and leave out passes.
  static constexpr bool kCompactMoveLists = true;
  // The pieces and the player to move are the whole position, so a network needs no observation.
  static constexpr bool kIsOnlyGrid = true;

  [[nodiscard]] const GridNotation& grid() const { return grid_; }

  [[nodiscard]] std::string position_text(const State& state) const {
    return grid_.rows_text(cells_of(state)) + ' ' + mover_text(game().mover(state));
  }

  [[nodiscard]] State parse_position(std::string_view text) const {
    PositionReader reader(text, position_text(game().start()));
    const Cells cells = grid_.read_rows(reader);
    const Mover side = reader.mover();
    reader.finish(/*optional_fields=*/"");
    State state;
    try {
      state = game().state_of(cells, side);
    } catch (const InputError& error) {
      reader.fail(error.what());
    }
    if (game().mover(state) == Mover::kNobody)
      reader.fail("the game is over, and a finished game cannot be a start");
    return state;
  }

  [[nodiscard]] std::string draw(const State& state) const { return grid_.draw(cells_of(state)); }
  [[nodiscard]] Diagram diagram(const State& state) const { return grid_.diagram(cells_of(state)); }

  [[nodiscard]] BoardArray board_array(const State& state) const {
    static_assert(kMaxCells <= BoardArray::kMaxCells);
    BoardArray board(grid_.rows, grid_.columns);
    for (int row = 0; row < grid_.rows; ++row) {
      for (int column = 0; column < grid_.columns; ++column)
        board.cells[grid_.cell(column, row)] = game().owner_at(state, column, row);
    }
    return board;
  }

  // The seat's pieces and then the opponent's, each row by row from the top left; the seat; and
  // whether it is to move.
  [[nodiscard]] auto observe(const State& state, int seat) const {
    BoundedObservation<2 * kMaxCells + 2> observation;
    for (const int player : {1 + seat, 2 - seat}) {
      for (int row = 0; row < grid_.rows; ++row) {
        for (int column = 0; column < grid_.columns; ++column)
          observation.push_back(static_cast<float>(game().owner_at(state, column, row) == player));
      }
    }
    observation.push_back(static_cast<float>(seat));
    observation.push_back(static_cast<float>(seat_of(state.side) == seat));
    return observation;
  }

  // This serves a G that has a word of bits for each player. G must have `cell_of_bit` too.
  static PieceBits<1> piece_bits(const State& state) { return bits_by_seat(state); }

  [[nodiscard]] std::uint64_t symmetric_hash(const State& state) const {
    return least_symmetric_hash(game(), state);
  }

 private:
  friend G;
  explicit GridGame(const Grid& grid) : grid_{grid} {}

  [[nodiscard]] const G& game() const { return static_cast<const G&>(*this); }

  [[nodiscard]] Cells cells_of(const State& state) const {
    Cells cells;
    for (int row = 0; row < grid_.rows; ++row) {
      for (int column = 0; column < grid_.columns; ++column)
        cells.push_back(game().owner_at(state, column, row));
    }
    return cells;
  }

  // These two serve a G that has `bit_at(column, row)`, and a word of bits for each player.
  // `mine` is the word of the side to move.
  [[nodiscard]] int owner_at(const State& state, int column, int row) const {
    const int bit = game().bit_at(column, row);
    const int seat = seat_of(state.side);
    return static_cast<int>((state.mine >> bit & 1) * (1 + seat) +
                            (state.theirs >> bit & 1) * (2 - seat));
  }

  [[nodiscard]] std::uint64_t pieces_of(const Cells& cells, Mover player) const {
    std::uint64_t pieces = 0;
    for (int cell = 0; cell < std::ssize(cells); ++cell) {
      if (cells[cell] == 1 + seat_of(player))
        pieces |= std::uint64_t{1} << game().bit_at(cell % grid_.columns, cell / grid_.columns);
    }
    return pieces;
  }

  GridNotation grid_;
};

}  // namespace pitlab::internal
