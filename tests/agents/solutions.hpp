#pragma once

#include <pitlab/agents/solver.hpp>

#include "agents/brute_force.hpp"
#include "agents/players.hpp"

namespace pitlab::test {

// Checks a position's value, that of each move, and that the line is best play to the end.
template <Game G>
void expect_exact_margins(const AnyGame& any, internal::Solver& solver,
                          BruteForce<SearchRules<G>>& brute, const G& game,
                          const typename G::State& position) {
  SCOPED_TRACE(any.text() + " " + game.position_text(position));
  const auto& rules = search_rules(game);
  auto state = search_state(game, position);
  const int margin = brute.value(state);
  const internal::Solution solution = solver.solve(AnyState::of(position));
  EXPECT_EQ(solution.value, margin);
  EXPECT_EQ(std::ssize(solution.moves), legal_moves_of(rules, state).size());
  for (const auto& move : solution.moves) {
    EXPECT_EQ(move.value, brute.value(state_after(rules, state, move.move)));
    EXPECT_EQ(solver.value_after(AnyState::of(position), move.move), move.value);
  }
  for (const Move move : solution.line) {
    ASSERT_EQ(std::ranges::count(legal_moves_of(rules, state), move), 1);
    rules.play(state, move);
    ASSERT_EQ(brute.value(state), margin);
  }
  EXPECT_EQ(rules.mover(state), Mover::kNobody);
}

}  // namespace pitlab::test
