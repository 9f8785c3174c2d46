#include <pitlab/agents/choko/solver.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/playout.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr int kDeepestProof = 200;

// Half of the memory may go to the tables.
int sticks_within(std::size_t memory_mb) {
  int sticks = ChokoTables::kMaxSticks;
  while (ChokoTables::bytes_needed(sticks) > memory_mb * kMegabyte / 2) --sticks;
  return sticks;
}

}  // namespace

ChokoSolver::ChokoSolver(const Choko& rules, const SolverLimits& limits)
    : rules_(rules),
      table_sticks_(sticks_within(limits.memory_mb)),
      tables_(rules, table_sticks_),
      attempts_(std::min<std::uint64_t>(limits.memory_mb * kMegabyte / 2 / sizeof(Attempt),
                                        limits.nodes / 2 + 1)),
      budget_(limits.nodes) {}

Choko::State ChokoSolver::after(State state, Move move) const {
  rules_.play(state, move);
  return state;
}

std::optional<int> ChokoSolver::known(const State& state) {
  if (state.end != Choko::End::kNone) return final_margin(rules_, state);
  if (!tables_.covers(state)) return {};
  return sign_of(state.side) * tables_.probe(state).sign;
}

std::optional<int> ChokoSolver::value(const AnyState& state) { return known(state.as<State>()); }

std::optional<int> ChokoSolver::value_after(const AnyState& state, Move move) {
  return known(after(state.as<State>(), move));
}

// True is a proof. False only says that none was found within the depth and the budget.
bool ChokoSolver::prove(const State& state, Goal goal, int depth) {
  if (++nodes_ % 4096 == 0) throw_if_stopped();
  if (const auto result = known(state)) return sign_of(goal.player) * *result >= goal.least;
  if (depth == 0 || nodes_ > node_limit_) return false;
  const int which = 2 * seat_of(goal.player) + goal.least;
  Attempt& attempt = attempts_[slot_of(Choko::hash(state), attempts_.size())];
  if (attempt.key == Choko::key(state)) {
    if (attempt.proven_at[which] != 0 && attempt.proven_at[which] <= depth) return true;
    if (attempt.failed_at[which] >= depth) return false;
  }
  MoveList moves;
  Choko::legal_moves(state, moves);
  const auto holds = [&](Move move) { return prove(after(state, move), goal, depth - 1); };
  const bool proven = state.side == goal.player ? std::any_of(moves.begin(), moves.end(), holds)
                                                : std::all_of(moves.begin(), moves.end(), holds);
  if (!proven && nodes_ > node_limit_) return false;
  if (attempt.key != Choko::key(state)) attempt = {Choko::key(state), {}, {}};
  (proven ? attempt.proven_at : attempt.failed_at)[which] = static_cast<std::uint8_t>(depth);
  return proven;
}

std::optional<int> ChokoSolver::proven_value(const State& state, int depth) {
  for (const Mover player : {Mover::kFirst, Mover::kSecond}) {
    if (prove(state, {player, 1}, depth)) return sign_of(player);
  }
  if (prove(state, {Mover::kFirst, 0}, depth) && prove(state, {Mover::kSecond, 0}, depth)) return 0;
  return {};
}

// Deepens until the position and all its moves are valued. Returns the depth of the position's
// proof.
int ChokoSolver::search(const State& state, Solution& solution) {
  int proof_depth = 0;
  const auto open = [](const Solution::MoveValue& move) { return !move.value; };
  for (; !solution.value && proof_depth < kDeepestProof && nodes_ < node_limit_;) {
    solution.value = proven_value(state, ++proof_depth);
  }
  for (int depth = 0; depth < kDeepestProof && nodes_ < node_limit_ &&
                      std::any_of(solution.moves.begin(), solution.moves.end(), open);
       ++depth) {
    for (auto& move : solution.moves) {
      if (!move.value) move.value = proven_value(after(state, move.move), depth);
    }
  }
  return proof_depth;
}

// Follows a proof down to the tables, and the tables to the end of a won game.
void ChokoSolver::extend_line(State state, int value, int depth, Solution& solution) {
  while (state.end == Choko::End::kNone) {
    MoveList moves;
    Choko::legal_moves(state, moves);
    const int own = sign_of(state.side) * value;
    const auto rank = [&](Move move) {
      const State next = after(state, move);
      if (!tables_.covers(state)) {
        const bool keeps = own < 0 ? !prove(next, {value > 0 ? Mover::kFirst : Mover::kSecond, 1},
                                            std::max(depth - 2, 0))
                                   : prove(next, {state.side, own}, depth - 1);
        return std::pair(static_cast<int>(keeps), 0);
      }
      const int remoteness = next.end == Choko::End::kNone ? tables_.probe(next).remoteness() : 0;
      return std::pair(sign_of(state.side) * known(next).value(), -own * remoteness);
    };
    const Move best = *std::max_element(moves.begin(), moves.end(),
                                        [&](Move a, Move b) { return rank(a) < rank(b); });
    if (nodes_ > node_limit_) return;
    solution.line.push_back(best);
    // A draw has no end to aim for, so one move that holds it is enough.
    if (value == 0) return;
    state = after(state, best);
    --depth;
  }
}

void ChokoSolver::describe_from_tables(const State& state, Solution& solution) {
  solution.from_tables = true;
  const TableVerdict verdict = tables_.probe(state);
  if (verdict.sign != 0) solution.distance = verdict.distance;
  for (auto& move : solution.moves) {
    const State next = after(state, move.move);
    const bool resets = choko::is_capture(move.move) || next.end != Choko::End::kNone;
    if (move.value != 0) move.distance = resets ? 1 : 1 + tables_.probe(next).distance;
  }
  if (verdict.sign != 0) return;
  const Choko unlimited = rules_.with_quiet_limit(10000);
  State fresh = state;
  fresh.quiet = 0;
  if (const TableVerdict free = ChokoTables(unlimited, table_sticks_).probe(fresh);
      free.sign != 0) {
    solution.note = fmt::format(
        "quiet_limit={} turns a win into this draw: without it player {} wins, with {} plies to "
        "the next capture.",
        rules_.quiet_limit(), winner_by(sign_of(state.side) * free.sign), free.distance);
  }
}

Solution ChokoSolver::solve(const AnyState& any) {
  const auto state = any.as<State>();
  const std::uint64_t nodes_before = nodes_;
  node_limit_ = nodes_ + budget_;
  Solution solution;
  solution.value = known(state);
  MoveList moves;
  Choko::legal_moves(state, moves);
  for (const Move move : moves) solution.moves.push_back({move, known(after(state, move))});
  int depth = 0;
  if (solution.value) {
    describe_from_tables(state, solution);
  } else {
    depth = search(state, solution);
  }
  solution.nodes = nodes_ - nodes_before;
  if (solution.value) {
    node_limit_ = nodes_ + budget_;
    extend_line(state, *solution.value, depth, solution);
  } else {
    solution.note = fmt::format(
        "No proof was found within {} nodes (depth {}). The tables cover empty hands and up to {} "
        "sticks.",
        budget_, depth, table_sticks_);
  }
  return solution;
}

}  // namespace pitlab::internal
