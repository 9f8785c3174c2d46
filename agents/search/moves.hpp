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

// Calls `test` for legal moves until it returns true. A game may have a member of the same name,
// which finds each move only when it is wanted.
template <Rules R, class Test>
[[gnu::always_inline]] inline bool any_legal_move(const R& rules, const typename R::State& state,
                                                  Test test) {
  if constexpr (requires { rules.any_legal_move(state, test); }) {
    return rules.any_legal_move(state, test);
  } else {
    // NOLINTNEXTLINE(readability-use-anyofallof): the test must be inlined.
    for (const Move move : legal_moves_of(rules, state)) {
      if (test(move)) return true;
    }
    return false;
  }
}

template <Rules R>
[[gnu::always_inline]] inline typename R::State state_after(const R& rules, typename R::State state,
                                                            Move move) {
  rules.play(state, move);
  return state;
}

}  // namespace pitlab::internal
