// Builds the NumPy arrays that the bindings return: observations, masks of legal moves and others.
#pragma once

#include "bindings.hpp"

#include <nanobind/ndarray.h>

#include <algorithm>

namespace pitlab::python {

// A contiguous NumPy array that Python owns.
template <class T>
using ArrayView = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

// Moves a vector into a NumPy array, which has two dimensions if `columns` is given.
template <class T>
nb::object to_array(std::vector<T> values, std::size_t columns = 0) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned,
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  const std::array shape{owned->size() / std::max<std::size_t>(columns, 1), columns};
  return nb::cast(
      nb::ndarray<nb::numpy, T>(owned->data(), columns == 0 ? 1 : 2, shape.data(), owner));
}

// The index of a move in Python's game.actions, which lists all_moves().
inline int action_index(const AnyGame& game, Move move) {
  return static_cast<int>(std::ranges::lower_bound(game.all_moves(), move) -
                          game.all_moves().begin());
}

inline void append_mask(const AnyGame& game, const AnyState& state,
                        std::vector<std::uint8_t>& masks) {
  const std::size_t first = masks.size();
  masks.resize(first + game.all_moves().size());
  for (const Move move : game.legal_moves(state)) masks[first + action_index(game, move)] = 1;
}

inline void append_observation(const AnyGame& game, const AnyState& state, int seat,
                               std::vector<float>& observations) {
  const std::size_t first = observations.size();
  observations.resize(first + game.observation_size());
  game.observe(state, seat, observations.data() + first);
}

}  // namespace pitlab::python
