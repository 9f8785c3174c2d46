// Between the library's vectors and numpy's arrays.
#pragma once

#include "bindings.hpp"

#include <nanobind/ndarray.h>

#include <algorithm>

namespace pitlab::python {

template <class T>
using Borrowed = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

// With `columns`, it has two dimensions.
template <class T>
nb::object to_array(std::vector<T> values, std::size_t columns = 0) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned,
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  const std::array shape{owned->size() / std::max<std::size_t>(columns, 1), columns};
  return nb::cast(
      nb::ndarray<nb::numpy, T>(owned->data(), columns == 0 ? 1 : 2, shape.data(), owner));
}

// An action is a move's place in game.actions.
inline int action_of(const AnyGame& game, Move move) {
  return static_cast<int>(std::ranges::lower_bound(game.all_moves(), move) -
                          game.all_moves().begin());
}

inline void append_mask(const AnyGame& game, const AnyState& state,
                        std::vector<std::uint8_t>& masks) {
  const std::size_t first = masks.size();
  masks.resize(first + game.all_moves().size());
  for (const Move move : game.legal_moves(state)) masks[first + action_of(game, move)] = 1;
}

inline void append_observation(const AnyGame& game, const AnyState& state, int seat,
                               std::vector<float>& observations) {
  const std::size_t first = observations.size();
  observations.resize(first + game.observation_size());
  game.observe(state, seat, observations.data() + first);
}

}  // namespace pitlab::python
