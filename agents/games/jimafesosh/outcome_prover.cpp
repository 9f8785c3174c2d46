#include <pitlab/agents/games/jimafesosh/outcome_prover.hpp>
#include <pitlab/core/system/interrupt.hpp>

namespace pitlab::internal {

OutcomeProver::OutcomeProver(const jimafesosh::Round& rules, RoundSolver& solver, Mover player,
                             const MarginSet& goal, std::size_t memory_bytes)
    : rules_(rules),
      solver_(solver),
      player_(player),
      goal_(goal),
      table_(memory_bytes / sizeof(Entry)) {}

// Where the goal holds all the player's best margins, or none of his worst, the ordinary solver
// can often tell. In a finished round it always can.
std::optional<bool> OutcomeProver::decided_by_margins(const State& state) {
  const int sign = sign_of(player_);
  const int best = sign * state.margin + (state.mover == Mover::kNobody ? 0 : state.left);
  const int worst = 2 * sign * state.margin - best;
  int enough = best + 1;
  while (enough > worst && wanted(sign * (enough - 1))) --enough;
  if (solver_.can_reach(state, player_, enough)) return true;
  int needed = worst;
  while (needed <= best && !wanted(sign * needed)) ++needed;
  if (!solver_.can_reach(state, player_, needed)) return false;
  return {};
}

bool OutcomeProver::can_force(const State& state) {
  const auto key = jimafesosh::Round::key_with_margin(state);
  Entry& entry = table_[slot_of(jimafesosh::Round::hash(state), table_.size())];
  if (entry.key == key) return entry.forced;
  if (const auto decided = decided_by_margins(state)) return *decided;
  throw_if_stopped();
  const bool own_turn = state.mover == player_;
  bool forced = !own_turn;
  for (const State& next : successors(state)) {
    if (can_force(next) != own_turn) continue;
    forced = own_turn;
    break;
  }
  entry = {key, forced};
  return forced;
}

OutcomeProver::State OutcomeProver::advance(const State& state) {
  const auto options = successors(state);
  return *std::find_if(options.begin(), options.end() - 1,
                       [&](const State& next) { return can_force(next); });
}

// Out of line, to keep its move list off the stack of a deep recursion.
[[gnu::noinline]] std::vector<OutcomeProver::State> OutcomeProver::successors(
    const State& state) const {
  MoveList moves;
  rules_.legal_moves(state, moves);
  std::vector<State> states(moves.size(), state);
  for (int i = 0; i < moves.size(); ++i) rules_.play(states[i], moves[i]);
  std::stable_sort(states.begin(), states.end(),
                   [](const State& a, const State& b) { return a.left < b.left; });
  return states;
}

}  // namespace pitlab::internal
