#include <pitlab/agents/network/functions.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/board/estimator.hpp>
#include <pitlab/experiments/board/opponents.hpp>

namespace pitlab::internal::board {
namespace {

// Alpha-beta's value can be read as a result only if it is a margin or comes from a network. The
// value of MCTS is an expected reward in any game.
Spec search_with_known_scale(const Registry& registry, const AnyGame& game) {
  const bool has_margin = game.margin(game.start()).has_value();
  if (registry.plays("alphabeta", game.name())) {
    Spec alphabeta = strongest_without_tables(registry, game, "alphabeta");
    if (has_margin || registry.agent_options(game.name(), alphabeta).has("network"))
      return alphabeta;
  }
  Spec mcts = strongest_without_tables(registry, game, "mcts");
  mcts.set("solver", "true");
  if (has_margin) mcts.set("reward", "margin");
  return mcts;
}

}  // namespace

std::optional<double> terminal_value(const AnyGame& game, AnyState state, Move move) {
  Trace trace;
  state = game.trace(state, std::span(&move, 1), trace);
  if (!trace.rounds.empty()) return trace.rounds[0].margin();
  if (game.mover(state) != Mover::kNobody) return {};
  return game.margin(state).value_or(result_of(game.outcome(state)));
}

Estimator::Estimator(const Registry& registry, const AnyGame& game, double effort)
    : game_(game),
      has_margin_(game.margin(game.start()).has_value()),
      spec_(search_with_known_scale(registry, game)),
      agent_(registry.make_agent(game, spec_)),
      effort_(effort) {
  agent_->new_game(/*seed=*/0);
}

std::optional<Estimator::Estimate> Estimator::search(const AnyState& state, double effort) {
  const bool is_mcts = spec_.name == "mcts";
  effort *= effort_;
  // Nodes give the same review every time. The time limit is for games whose code is slow.
  const Budget budget{.nodes = static_cast<std::uint64_t>(effort * (is_mcts ? 2e4 : 3e5)) + 1,
                      .time_ms = 200 * effort};
  Decision decision = agent_->choose({state, state, {}, budget});
  throw_if_stopped();
  if (!decision.value) return {};
  const double limit = has_margin_ ? game_.max_margin() : 1;
  double value = *decision.value;
  if (is_mcts) {
    value = (2 * value - 1) * limit;
  } else if (!has_margin_) {
    value = expected_result(static_cast<float>(value));
  }
  if (decision.line.empty()) decision.line = {decision.move};
  return Estimate{sign_of(game_.mover(state)) * std::clamp(value, -limit, limit), decision.line};
}

std::optional<Estimator::Estimate> Estimator::after(const AnyState& state, Move move,
                                                    double effort) {
  if (const auto value = terminal_value(game_, state, move)) return Estimate{*value, {move}};
  AnyState next = state;
  game_.play(next, move);
  if (game_.mover(next) == Mover::kChance) {
    const auto value = mean_over_chance(next, effort);
    return value ? std::optional(Estimate{*value, {move}}) : std::nullopt;
  }
  auto found = search(next, effort);
  if (found) found->line.insert(found->line.begin(), move);
  return found;
}

std::optional<Estimator::Estimate> Estimator::best_other_than(const AnyState& state, Move move) {
  const MoveList moves = game_.legal_moves(state);
  const int sign = sign_of(game_.mover(state));
  std::optional<Estimate> best;
  for (const Move other : moves) {
    if (other == move) continue;
    auto found = after(state, other, 2.0 / moves.size());
    if (found && (!best || sign * found->value > sign * best->value)) best = std::move(found);
  }
  return best;
}

std::optional<double> Estimator::mean_over_chance(const AnyState& state, double effort) {
  constexpr int kSamples = 64;
  double total = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    AnyState drawn = state;
    std::optional<double> value;
    for (int ply = 0; !value && game_.mover(drawn) == Mover::kChance; ++ply) {
      game_.check_length(drawn, ply);
      const Move outcome = game_.random_move(drawn, rng_);
      value = terminal_value(game_, drawn, outcome);
      game_.play(drawn, outcome);
    }
    if (!value) {
      const auto found = search(drawn, effort / kSamples);
      if (!found) return {};
      value = found->value;
    }
    total += *value;
  }
  return total / kSamples;
}

}  // namespace pitlab::internal::board
