#include <pitlab/core/games/hex/hex.hpp>

namespace pitlab::internal {

Description Hex::describe() {
  return {"hex",
          "Join your two edges of a rhombus of hexagons with a chain of stones.",
          {Option::integer("size", 11, 2, hex::kMaxSize, "the cells along an edge")}};
}

Hex::Hex(const Options& options)
    : GridGame({static_cast<int>(options.integer("size")),
                static_cast<int>(options.integer("size")), Diagram::Style::kHexagons}) {
  const int last = grid().rows - 1;
  for (int row = 0; row <= last; ++row) {
    for (int column = 0; column <= last; ++column) {
      const Bitboard cell = Bitboard::of(bit_at(column, row));
      board_ = board_ | cell;
      for (const auto& [seat, progress] : {std::pair(0, row), std::pair(1, column)}) {
        if (progress == 0) near_edge_[seat] = near_edge_[seat] | cell;
        if (progress == last) far_edge_[seat] = far_edge_[seat] | cell;
      }
      ring_[bit_at(column, row)] =
          static_cast<std::uint8_t>(std::min({row, column, last - row, last - column}));
    }
  }
}

Hex::State Hex::position(const std::array<Bitboard, 2>& stones, Mover side) const {
  State state{.stones = stones, .side = side};
  for (int seat = 0; seat < 2; ++seat) {
    const Bitboard anchored = flood(near_edge_[seat], stones[seat]);
    state.anchored = state.anchored | anchored;
    state.lost = state.lost || (anchored & far_edge_[seat]).any();
  }
  return state;
}

Hex::State Hex::state_of(const Cells& cells, Mover side) const {
  std::array<Bitboard, 2> stones;
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    if (cells[cell] == 0) continue;
    Bitboard& own = stones[cells[cell] - 1];
    own = own | Bitboard::of(bit_at(cell % grid().columns, cell / grid().columns));
  }
  return position(stones, side);
}

Hex::State Hex::twin(const State& state, int symmetry) const {
  std::array<Bitboard, 2> stones;
  for (int seat = 0; seat < 2; ++seat) {
    state.stones[seat].for_each([&](int cell) {
      stones[seat] = stones[seat] | Bitboard::of(twin_move(static_cast<Move>(cell), symmetry));
    });
  }
  return position(stones, state.side);
}

int Hex::playout(const State& state, Rng& rng) const {
  if (state.lost) return -sign_of(state.side);
  const Bitboard empty = empty_cells(state);
  // A coin is tossed for each cell, and then random cells change hands until player 1 has as many
  // as taking turns would give him. No cell is favoured, so every such set is equally likely.
  const int due = (empty.count() + 1 - seat_of(state.side)) / 2;
  const Bitboard heads = empty & Bitboard{{rng.next(), rng.next(), rng.next()}};
  const bool too_many = heads.count() > due;
  Bitboard larger = too_many ? heads : empty - heads;
  const int wanted = too_many ? due : empty.count() - due;
  for (int count = larger.count(); count > wanted; --count)
    larger = larger - larger.nth(rng.below(count));
  const Bitboard first = state.stones[0] | (too_many ? larger : empty - larger);
  return (flood(near_edge_[0] | state.anchored, first) & far_edge_[0]).any() ? 1 : -1;
}

std::vector<std::string> Hex::rules_in_words() {
  return {"In a turn you put a stone on any empty cell. Stones never move, and are never captured.",
          "Player 1 is red, and wins by joining the top and bottom edges with a chain of touching "
          "stones. Player 2 is blue, and joins the left and right edges. A corner belongs to both "
          "its edges.",
          "There is no swap rule, and a game cannot be drawn."};
}

}  // namespace pitlab::internal
