// Internal. The pieces on a game's Grid, as bits, so that two positions are quick to compare.
#pragma once

#include <pitlab/core/game.hpp>
#include <pitlab/core/grid.hpp>
#include <pitlab/core/kernels/bits.hpp>

namespace pitlab::internal {

// A larger grid counts as none.
inline constexpr int kMaxGridCells = 512;

// For each seat, a bit for each of its pieces.
template <std::size_t kWords>
using PieceBits = std::array<std::array<std::uint64_t, kWords>, 2>;

// For a state that has a word of bits for the mover, and another for the opponent.
PieceBits<1> bits_by_seat(const auto& state) {
  const std::array<std::uint64_t, 2> words{state.mine, state.theirs};
  return {{{words[seat_of(state.side)]}, {words[1 - seat_of(state.side)]}}};
}

// The optional members that users write. `owner_at` gives 1, 2, or 0 for an empty cell.
template <class R>
concept HasOwnerAt = requires(const R& rules, const typename R::State& state) {
  { rules.grid() } -> std::convertible_to<std::optional<Grid>>;
  { rules.owner_at(state, /*column=*/0, /*row=*/0) } -> std::convertible_to<int>;
};

// A stock or Python game hands over all its bits at once instead, and says which cell each bit is.
template <class R>
concept HasPieceBits = requires(const R& rules, const typename R::State& state) {
  { rules.grid() } -> std::convertible_to<std::optional<Grid>>;
  rules.piece_bits(state);
  rules.cell_of_bit(0);
};

template <class R>
concept HasGrid = HasPieceBits<R> || HasOwnerAt<R>;

template <class R>
std::optional<Grid> grid_of([[maybe_unused]] const R& rules) {
  if constexpr (HasGrid<R>) {
    const std::optional<Grid> grid = rules.grid();
    if (grid && grid->columns > 0 && grid->rows > 0 && grid->columns <= kMaxGridCells / grid->rows)
      return grid;
  }
  return {};
}

// The game must have a grid.
template <class R>
auto piece_bits([[maybe_unused]] const R& rules, [[maybe_unused]] const typename R::State& state) {
  if constexpr (HasPieceBits<R>) {
    return rules.piece_bits(state);
  } else if constexpr (HasOwnerAt<R>) {
    const Grid grid = *grid_of(rules);
    PieceBits<kMaxGridCells / 64> bits{};
    for (int row = 0, cell = 0; row < grid.rows; ++row) {
      for (int column = 0; column < grid.columns; ++column, ++cell) {
        const int owner = rules.owner_at(state, column, row);
        bits[0][cell / 64] |= static_cast<std::uint64_t>(owner == 1) << cell % 64;
        bits[1][cell / 64] |= static_cast<std::uint64_t>(owner == 2) << cell % 64;
      }
    }
    return bits;
  } else {
    return PieceBits<1>();
  }
}

// Calls visit(cell, owner) for each cell that differs, with its owner in `after`.
template <class R, std::size_t kWords, class Visit>
void for_each_changed_cell([[maybe_unused]] const R& rules, const PieceBits<kWords>& before,
                           const PieceBits<kWords>& after, Visit visit) {
  for (std::size_t word = 0; word < kWords; ++word) {
    const std::uint64_t first = after[0][word];
    const std::uint64_t second = after[1][word];
    for_each_bit((before[0][word] ^ first) | (before[1][word] ^ second), [&](int bit) {
      int cell = 64 * static_cast<int>(word) + bit;
      if constexpr (HasPieceBits<R>) cell = rules.cell_of_bit(cell);
      visit(cell, static_cast<int>((first >> bit & 1) + 2 * (second >> bit & 1)));
    });
  }
}

struct Piece {
  std::uint16_t cell;
  std::uint8_t owner;  // 1 or 2.
};

}  // namespace pitlab::internal
