#include <pitlab/agents/network/functions.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/board/review.hpp>

namespace pitlab::internal::board {
namespace {

constexpr std::size_t kMaxLinePlies = 8;

// These are on the scale of expected results, from -1 to 1. An estimate is noisy, so a move must
// lose this much to be called an inaccuracy or a blunder.
constexpr double kMinInaccuracy = 0.15;
constexpr double kMinBlunder = 0.3;
// An estimate within this distance of 0 counts as a level position.
constexpr double kLevel = 1.0 / 3;

int result_by_estimate(double expected) {
  return static_cast<int>(expected > kLevel) - static_cast<int>(expected < -kLevel);
}

int result_by_sign(double value) {
  return static_cast<int>(value > 0) - static_cast<int>(value < 0);
}

// A line of moves that all keep the exact `value`, as far as the solver can tell.
std::vector<Move> optimal_line(const AnyGame& game, Solver& solver, AnyState state, double value) {
  std::vector<Move> line;
  while (line.size() < kMaxLinePlies && is_player(game.mover(state))) {
    const MoveList moves = game.legal_moves(state);
    const auto* best = std::ranges::find_if(
        moves, [&](Move move) { return solver.keeps_value(state, move, value).value_or(false); });
    if (best == moves.end()) break;
    line.push_back(*best);
    if (terminal_value(game, state, *best)) break;
    game.play(state, *best);
  }
  return line;
}

}  // namespace

Review::Review(const Line& line, std::size_t opening_plies, Emit emit)
    : line_(line),
      game_(*line.game),
      opening_plies_(opening_plies),
      emit_(std::move(emit)),
      plies_(line.moves.size()),
      untried_(plies_.size()) {}

void Review::solve(Solver& solver) {
  // Earlier positions are harder, so once the budget is spent the rest would be unknown too.
  for (; untried_ > 0 && solver.why_unsolved().empty(); --untried_) {
    if (is_player(game_.mover(line_.states[untried_ - 1]))) solve_ply(solver, untried_ - 1);
    publish_if_due();
  }
}

void Review::solve_ply(Solver& solver, std::size_t index) {
  const AnyState& state = line_.states[index];
  Ply ply{.after = solver.value_after(state, line_.moves[index]), .is_exact = true};
  if (ply.after) ply.before = solver.value(state);
  if (!ply.before) return;
  if (ply.before != ply.after && was_chosen(index))
    ply.better_line = optimal_line(game_, solver, state, *ply.before);
  plies_[index] = ply;
}

void Review::estimate(const Registry& registry) {
  const auto needs_estimate = [&](std::size_t index) {
    return !plies_[index].is_exact && is_player(game_.mover(line_.states[index]));
  };
  double count = 0;
  for (std::size_t index = 0; index < plies_.size(); ++index)
    count += needs_estimate(index) ? 1 : 0;
  if (count == 0) return;
  // A long game gets shorter searches, so that any review takes a few seconds.
  constexpr double kPliesAtFullEffort = 40;
  Estimator estimator(registry, game_, std::min(1.0, kPliesAtFullEffort / count));
  estimator_ = estimator.agent();
  for (std::size_t index = plies_.size(); index-- > 0;) {
    if (needs_estimate(index)) estimate_ply(estimator, index);
    publish_if_due();
  }
}

// The plies are taken from last to first, and a move is worth what the next position turned out to
// be worth. So a loss that lay beyond the search's horizon is traced back to the last way out.
void Review::estimate_ply(Estimator& estimator, std::size_t index) {
  const AnyState& state = line_.states[index];
  const Move played = line_.moves[index];
  Ply& ply = plies_[index];
  if (index + 1 < plies_.size() && !terminal_value(game_, state, played))
    ply.after = plies_[index + 1].before;
  if (!ply.after) {
    if (const auto found = estimator.after(state, played)) ply.after = found->value;
  }
  ply.before = ply.after;
  if (!ply.after || game_.legal_moves(state).size() == 1) return;

  const auto gain = [&](const std::optional<Estimator::Estimate>& other) {
    return other ? expected_for_mover(index, other->value) - expected_for_mover(index, *ply.after)
                 : 0;
  };
  auto best = estimator.search(state);
  if (best && best->line[0] == played)
    best = gain(best) >= kMinInaccuracy ? estimator.best_other_than(state, played) : std::nullopt;
  // A deeper search must confirm a move that would make the one played a mistake.
  if (gain(best) >= kMinInaccuracy) best = estimator.after(state, best->line[0], /*effort=*/3);
  if (gain(best) <= 0) return;
  ply.before = best->value;
  ply.better_line = best->line;
  ply.better_line.resize(std::min(ply.better_line.size(), kMaxLinePlies));
}

bool Review::was_chosen(std::size_t index) const { return index >= opening_plies_; }

double Review::expected_for_mover(std::size_t index, double value) const {
  value *= sign_of(game_.mover(line_.states[index]));
  if (!game_.margin(game_.start())) return value;
  // A lead of an eighth of the largest margin predicts 0.71, as it does in training.
  return expected_result(static_cast<float>(16 * value / std::max(game_.max_margin(), 1)));
}

double Review::loss_at(std::size_t index) const {
  const Ply& ply = plies_[index];
  if (!ply.before || !was_chosen(index)) return 0;
  return expected_for_mover(index, *ply.before) - expected_for_mover(index, *ply.after);
}

// A blunder changes the result. An inaccuracy loses value, but leaves the result as it was.
std::string_view Review::verdict(std::size_t index) const {
  const Ply& ply = plies_[index];
  const double loss = loss_at(index);
  if (loss <= 0) return "";
  if (ply.is_exact)
    return result_by_sign(*ply.before) != result_by_sign(*ply.after) ? "blunder" : "inaccuracy";
  if (loss >= kMinBlunder && result_by_estimate(expected_for_mover(index, *ply.before)) !=
                                 result_by_estimate(expected_for_mover(index, *ply.after)))
    return "blunder";
  return loss >= kMinInaccuracy ? "inaccuracy" : "";
}

// Nothing for a draw. In a game that is not over, it is the player who stands to lose.
std::optional<Mover> Review::loser() const {
  if (game_.mover(line_.states.back()) == Mover::kNobody) {
    const int winner = game_.outcome(line_.states.back()).winner;
    return winner == 0 ? std::nullopt : std::optional(winner == 1 ? Mover::kSecond : Mover::kFirst);
  }
  if (plies_.empty() || !plies_.back().after) return {};
  const Ply& last = plies_.back();
  const double expected = expected_for_mover(plies_.size() - 1, *last.after);
  if (last.is_exact ? expected == 0 : result_by_estimate(expected) == 0) return {};
  return *last.after > 0 ? Mover::kSecond : Mover::kFirst;
}

// The move that gave up the loser's last level position. Estimates may sink over several moves, so
// among those the costliest is taken that began from an expected result above `worst_start`.
std::optional<std::size_t> Review::losing_move(double worst_start) const {
  constexpr double kStillLevel = -kLevel / 2;
  constexpr double kMinLoss = kMinInaccuracy / 3;
  const std::optional<Mover> losing_side = loser();
  std::optional<std::size_t> costliest;
  for (std::size_t index = plies_.size(); index-- > opening_plies_;) {
    const Ply& ply = plies_[index];
    if (game_.mover(line_.states[index]) != losing_side || !ply.before) continue;
    const double before = expected_for_mover(index, *ply.before);
    if (ply.is_exact) {
      if (before >= 0 && expected_for_mover(index, *ply.after) < 0) return index;
      continue;
    }
    if (before > worst_start && expected_for_mover(index, *ply.after) < 0 &&
        loss_at(index) > (costliest ? loss_at(*costliest) : kMinLoss))
      costliest = index;
    if (before >= kStillLevel && costliest) break;
  }
  return costliest;
}

void Review::publish_if_due() {
  if (since_published_.seconds() > 0.3) publish();
}

void Review::publish() {
  std::optional<std::size_t> losing = losing_move(-kLevel);
  if (!losing) losing = losing_move(-2 * kLevel);
  Json plies = Json::array();
  for (std::size_t index = 0; index < plies_.size(); ++index) {
    const Ply& ply = plies_[index];
    if (!ply.before) continue;
    const std::string_view name = index == losing ? "blunder" : verdict(index);
    plies.push_back({{"ply", index + 1},
                     {"before", *ply.before},
                     {"after", *ply.after},
                     {"exact", ply.is_exact},
                     {"verdict", name},
                     {"better", words(name.empty() ? "" : game_.moves_text(ply.better_line))}});
  }
  const std::optional<Mover> losing_side = loser();
  emit_({{"plies", plies},
         {"loser", losing_side ? seat_of(*losing_side) + 1 : 0},
         {"losing_ply", losing ? *losing + 1 : 0},
         {"estimator", estimator_}});
  since_published_ = Stopwatch();
}

}  // namespace pitlab::internal::board
