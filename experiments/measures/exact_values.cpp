#include <pitlab/core/inspector.hpp>
#include <pitlab/experiments/measures/exact_values.hpp>

namespace pitlab::internal {

std::pair<AnyState, std::size_t> first_choice(const AnyGame& game) {
  AnyState state = game.start();
  std::size_t plies = 0;
  for (; game.legal_moves(state).size() == 1; ++plies) game.play(state, game.legal_moves(state)[0]);
  return {state, plies};
}

ExactValues ExactValues::of(const Registry& registry, const AnyGame& game) {
  ExactValues exact;
  const Knowledge& known = registry.knowledge(game.name());
  if (!known.solves_quickly || !known.solves_quickly(game)) return exact;
  const auto solver = registry.make_solver(game, {});
  exact.margin = solver->value(game.start());
  if (!exact.margin) return exact;
  const AnyState state = first_choice(game).first;
  for (const Move move : game.legal_moves(state)) {
    if (const auto value = solver->value_after(state, move)) exact.first_moves[move] = *value;
  }
  if (game.inspector().max_rounds() <= 1) {
    exact.score = std::array{0.5, 1.0, 0.0}[winner_by(*exact.margin)];
    return exact;
  }
  if (!known.solve_match) return exact;
  const MatchSolution match = known.solve_match(game, {});
  exact.score = (1 + match.value) / 2;
  for (const auto& start : match.starts) {
    if (!start.first_round) exact.round_margins[{start.owned, start.starter}] = start.best_margin;
  }
  return exact;
}

}  // namespace pitlab::internal
