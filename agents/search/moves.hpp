// Internal. A game's `legal_moves` and `play`, as functions that return their results.
#pragma once

#include <pitlab/core/contract/checks.hpp>
#include <pitlab/core/game.hpp>

namespace pitlab::internal {

template <Rules R>
[[gnu::always_inline]] inline MoveList legal_moves_of(const R& rules,
                                                      const typename R::State& state) {
  MoveList moves;
  list_legal_moves(rules, state, moves);
  return moves;
}

template <Rules R>
typename R::State state_after(const R& rules, typename R::State state, Move move) {
  rules.play(state, move);
  return state;
}

}  // namespace pitlab::internal
