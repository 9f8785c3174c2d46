#include <pitlab/experiments/config/opening_source.hpp>
#include <pitlab/experiments/report/measures/exact_values.hpp>

namespace pitlab::internal {
namespace {

constexpr std::int64_t kMaxSolvedOpenings = 500;

std::map<std::uint64_t, double> solve_openings(const Registry& registry, const Config& config,
                                               const AnyGame& game, Solver& solver) {
  std::map<std::uint64_t, double> margins;
  if (config.first_moves_plies == 0 && config.opening_line_count() == 0) return margins;
  OpeningSource source(registry, config, game);
  if (source.line_count() > kMaxSolvedOpenings) return margins;
  for (std::int64_t i = 0; i < source.line_count(); ++i) {
    const Opening opening = source.at(i);
    const AnyState& state = opening.state;
    if (!is_player(game.mover(state))) continue;
    if (const auto value = solver.value(state)) margins[opening.key] = *value;
  }
  return margins;
}

}  // namespace

std::pair<AnyState, std::size_t> first_choice(const AnyGame& game) {
  AnyState state = game.start();
  std::size_t plies = 0;
  while (game.legal_moves(state).size() == 1) {
    game.check_length(state, static_cast<std::int64_t>(plies));
    game.play(state, game.legal_moves(state)[0]);
    ++plies;
  }
  return {state, plies};
}

ExactValues ExactValues::solve(const Registry& registry, const Config& config, const AnyGame& game,
                               SolvedPositions& solved) {
  ExactValues exact;
  const Knowledge& known = registry.knowledge(game.name());
  if (!known.solves_quickly || !known.solves_quickly(game)) return exact;
  const auto solver = solved.make_solver(registry, game, {}, /*may_give_up=*/false);
  exact.komi_shifts_margin = !game.is_plain() && !game.swap_move() && game.margin(game.start());
  const bool one_round = game.max_rounds() <= 1;
  const auto value_of = [&](std::optional<double> margin) {
    return Value{margin,
                 margin && one_round ? std::optional(score_of_margin(*margin)) : std::nullopt};
  };
  exact.true_start = value_of(solver->value(game.start()));
  if (!exact.true_start.margin) return exact;
  const AnyState state = first_choice(game).first;
  for (const Move move : game.legal_moves(state)) {
    if (const auto value = solver->value_after(state, move)) exact.first_moves[move] = *value;
  }
  if (!one_round && known.solve_match && game.is_plain()) {
    const MatchSolution match = known.solve_match(game, {});
    exact.true_start.score = (1 + match.value) / 2;
    for (const auto& start : match.starts) {
      if (!start.first_round) exact.round_margins[{start.owned, start.starter}] = start.best_margin;
    }
  }
  exact.openings = solve_openings(registry, config, game, *solver);
  if (config.from_true_start()) exact.played = exact.true_start;
  if (config.opening_line_count() == 1 && !exact.openings.empty())
    exact.played = value_of(exact.openings.begin()->second);
  exact.reference = config.opening_line_count() > 0 ? exact.played : exact.true_start;
  return exact;
}

}  // namespace pitlab::internal
