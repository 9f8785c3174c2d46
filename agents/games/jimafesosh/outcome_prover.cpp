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

// Tries the margin solver first. The goal is forced if the player can force a lead from which every
// greater lead is in the goal, and is not if the player cannot force the lowest lead in the goal.
// One of the two always holds in a finished round.
std::optional<bool> OutcomeProver::decided_by_margins(const State& state) {
  const int sign = sign_of(player_);
  const int best = sign * state.margin + (state.mover == Mover::kNobody ? 0 : state.counters_left);
  const int worst = 2 * sign * state.margin - best;
  int sufficient = best + 1;
  while (sufficient > worst && in_goal(sign * (sufficient - 1))) --sufficient;
  if (solver_.can_reach(state, player_, sufficient)) return true;
  int necessary = worst;
  while (necessary <= best && !in_goal(sign * necessary)) ++necessary;
  if (!solver_.can_reach(state, player_, necessary)) return false;
  return {};
}

bool OutcomeProver::can_force(const State& state) {
  const auto key = jimafesosh::Round::key_with_margin(state);
  Entry& entry = table_[hash_to_index(jimafesosh::Round::hash(state), table_.size())];
  if (entry.key == key) return entry.forced;
  if (const auto decided = decided_by_margins(state)) return *decided;
  throw_if_stopped();
  const bool own_turn = state.mover == player_;
  bool forced = !own_turn;
  for (const State& next : successors(state)) {
    forced = can_force(next);
    if (forced == own_turn) break;
  }
  entry = {key, forced};
  return forced;
}

OutcomeProver::State OutcomeProver::advance(const State& state) {
  const auto children = successors(state);
  return *std::find_if(children.begin(), children.end() - 1,
                       [&](const State& next) { return can_force(next); });
}

// Large captures come first. Inlining would put the move list in every frame of a deep recursion.
[[gnu::noinline]] std::vector<OutcomeProver::State> OutcomeProver::successors(
    const State& state) const {
  MoveList moves;
  rules_.legal_moves(state, moves);
  std::vector<State> states(moves.size(), state);
  for (int i = 0; i < moves.size(); ++i) rules_.play(states[i], moves[i]);
  std::stable_sort(states.begin(), states.end(), [](const State& a, const State& b) {
    return a.counters_left < b.counters_left;
  });
  return states;
}

}  // namespace pitlab::internal
