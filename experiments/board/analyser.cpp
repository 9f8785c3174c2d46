#include <pitlab/agents/match/match.hpp>
#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/system/time_limit.hpp>
#include <pitlab/experiments/board/analyser.hpp>
#include <pitlab/experiments/board/opponents.hpp>
#include <pitlab/experiments/board/review.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

namespace pitlab::internal::board {
namespace {

constexpr int kMaxEstimateDepth = 40;

Json exact_json(const AnyGame& game, const Solution& solution) {
  Json moves = Json::object();
  for (const auto& [move, value, distance] : solution.moves) {
    if (value)
      moves[game.move_text(move)] = {{"value", margin_json(value)},
                                     {"distance", or_null(distance)}};
  }
  return {{"value", margin_json(solution.value)}, {"moves", moves}, {"note", solution.note}};
}

// Searches the position after `move`. Returns null if the move ends the game or a round, if chance
// moves next, or if the search gives no value.
Json estimate_move(const AnyGame& game, Agent& search, const AnyState& state, Move move,
                   int depth) {
  AnyState next = state;
  game.play(next, move);
  if (terminal_value(game, state, move) || !is_player(game.mover(next))) return {};
  const auto value = search.choose({next, next, {}, Budget{.depth = depth}}).value;
  throw_if_stopped();
  if (!value) return {};
  const double for_first = sign_of(game.mover(next)) * *value;
  // A decisive value is a forced win or loss, which lies beyond the range of any evaluation.
  return {{"value", for_first}, {"decisive", std::abs(for_first) * kEvalPerPoint > kMaxEval}};
}

}  // namespace

void Analyser::exact_values(const Line& line, const Emit& emit) {
  const AnyGame& game = *line.game;
  require_player_to_move(game, line.state());
  Solution known;
  for (const Move move : game.legal_moves(line.state()))
    known.moves.push_back({move, terminal_value(game, line.state(), move)});
  if (std::ranges::any_of(known.moves, [](const auto& move) { return move.value.has_value(); }))
    emit(exact_json(game, known));
  if (!registry_.knowledge(game.name()).make_solver) return;
  const auto [solver, lock] =
      position_solver_.lock(line.game, [&] { return registry_.make_solver(game, limits_); });
  solver.share_budget();
  Stopwatch since_emit;
  for (auto& move : known.moves) {
    move.value = solver.value_after(line.state(), move.move);
    // Progress is sent after the last move, and otherwise at most every 50 ms.
    if (&move != &known.moves.back() && since_emit.seconds() < 0.05) continue;
    emit(exact_json(game, known));
    since_emit = Stopwatch();
  }
  // A full solve adds the distances, and the values that need a proof search.
  emit(exact_json(game, solver.solve(line.state())));
}

void Analyser::estimates(const Line& line, const Emit& emit) {
  const AnyGame& game = *line.game;
  require_player_to_move(game, line.state());
  if (!registry_.plays("alphabeta", game.name())) return;
  const Spec spec = strongest_without_tables(registry_, game, "alphabeta");
  const auto [search, lock] = estimator_.lock(
      line.game, [&] { return registry_.make_agent(game, on_all_cores(spec)); }, spec.text());
  search.new_game(/*seed=*/0);
  for (int depth = 1; depth < kMaxEstimateDepth; ++depth) {
    Json moves = Json::object();
    for (const Move move : game.legal_moves(line.state())) {
      const Json estimate = estimate_move(game, search, line.state(), move, depth);
      if (!estimate.is_null()) moves[game.move_text(move)] = estimate;
    }
    // The depth that is reported includes the move itself.
    emit({{"agent", spec.text()}, {"depth", depth + 1}, {"moves", moves}});
  }
}

// The solver gets a moment first, since the exact values of an ending make the estimates before it
// better. It goes on after the estimates, and replaces those that it can.
void Analyser::review(const Line& line, std::size_t opening_plies, const Emit& emit) {
  constexpr double kFirstSolveSeconds = 1.5;
  const AnyGame& game = *line.game;
  Review review(line, opening_plies, emit);
  if (!registry_.knowledge(game.name()).make_solver) {
    review.estimate(registry_);
    return review.publish();
  }
  const auto held =
      game_solver_.lock(line.game, [&] { return registry_.make_solver(game, limits_); });
  Solver& solver = held.first;
  solver.share_budget();
  finishes_within(kFirstSolveSeconds, [&] { review.solve(solver); });
  review.estimate(registry_);
  review.publish();
  review.solve(solver);
  review.publish();
}

void Analyser::reply(const Line& line, const Spec& opponent, std::uint64_t seed, const Emit& emit) {
  const AnyGame& game = *line.game;
  if (game.mover(line.state()) == Mover::kNobody) throw InputError("the game is over");
  seed = combine(seed, line.ply);
  // An opponent with any other budget stays on one thread, so that a seed repeats its moves.
  const bool is_timed =
      std::ranges::count(opponent.settings, "time_ms", &Settings::value_type::first) > 0;
  const auto [agent, lock] = opponent_.lock(
      line.game,
      [&] { return registry_.make_agent(game, is_timed ? on_all_cores(opponent) : opponent); },
      opponent.text());
  agent.new_game(seed);
  Match match(game, line.state(), {Match::Seat{&agent}, Match::Seat{&agent}}, seed);
  match.step();
  if (match.moves().empty()) throw std::runtime_error("it loses by " + match.result().end);
  emit({{"move", game.move_text(match.moves()[0])}});
}

}  // namespace pitlab::internal::board
