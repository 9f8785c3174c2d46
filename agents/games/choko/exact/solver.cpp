#include <pitlab/agents/games/choko/exact/solver.hpp>
#include <pitlab/agents/games/choko/exact/whole_game.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>
#include <pitlab/core/playout.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr int kDeepestProof = 200;

// Decompressing a block takes about as long as searching so many.
constexpr std::uint64_t kNodesARead = 1000;

}  // namespace

// Half of the memory may go to the small tables.
ChokoSolver::ChokoSolver(const AnyGame& game, const SolverLimits& limits)
    : game_(game),
      rules_(concrete<Choko>(game)),
      small_sticks_(choko::small_sticks_within(limits.memory_mb / 2)),
      tables_(rules_, choko::all_tables(choko::table_rules(rules_), small_sticks_),
              limits.memory_mb * kMegabyte / 4),
      attempts_(std::min<std::uint64_t>(limits.memory_mb * kMegabyte / 4 / sizeof(Attempt),
                                        limits.nodes / 2 + 1)),
      budget_(limits.nodes) {}

Choko::State ChokoSolver::after(State state, Move move) const {
  rules_.play(state, move);
  return state;
}

std::optional<int> ChokoSolver::known(const State& state) {
  if (state.end != Choko::End::kNone) return final_margin(rules_, state);
  if (!tables_.covers(state)) return {};
  return sign_of(state.side) * tables_.sign(state);
}

// At the edge of the book only some moves have values, and grading those alone would be unfair.
std::optional<int> ChokoSolver::value(const AnyState& state) {
  return tables_.covers_moves(state.as<State>()) ? known(state.as<State>()) : std::nullopt;
}

std::optional<int> ChokoSolver::value_after(const AnyState& state, Move move) {
  return known(after(state.as<State>(), move));
}

// True is a proof. False only says that none was found within the depth and the budget.
bool ChokoSolver::prove(const State& state, Goal goal, int depth) {
  if (++visits_ % 1024 == 0) throw_if_stopped();
  ++nodes_;
  const std::uint64_t reads = tables_.reads();
  const std::optional<int> result = known(state);
  nodes_ += kNodesARead * (tables_.reads() - reads);
  if (result) return sign_of(goal.player) * *result >= goal.least;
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

// Follows a proof down to the tables, and the tables to the end of a won game, or to their own.
void ChokoSolver::extend_line(State state, int value, int depth, Solution& solution) {
  while (state.end == Choko::End::kNone) {
    MoveList moves;
    Choko::legal_moves(state, moves);
    const int own = sign_of(state.side) * value;
    const auto keeps = [&](Move move) {
      const State next = after(state, move);
      return own < 0 ? !prove(next, {value > 0 ? Mover::kFirst : Mover::kSecond, 1},
                              std::max(depth - 2, 0))
                     : prove(next, {state.side, own}, depth - 1);
    };
    const bool tabled = tables_.covers(state);
    if (tabled && !tables_.covers_moves(state)) return;
    const Move best =
        tabled ? tables_.best_move(state, moves) : *std::ranges::max_element(moves, {}, keeps);
    if (nodes_ > node_limit_) return;
    solution.line.push_back(best);
    // A draw has no end to aim for, so one move that holds it is enough.
    if (value == 0) return;
    state = after(state, best);
    --depth;
  }
}

std::string ChokoSolver::advice(const State& state) const {
  if (!choko::Oracle::is_tabled(state) || !choko::Oracle::is_tabled(rules_.start()))
    return "With sticks in hand, tables have only what arises under forced_reply=always.";
  const std::optional<std::string> how = choko::how_to_build(game_);
  return how ? "Its tables are not in the cache. " + *how : "Its tables need more --memory-mb.";
}

// For a drawn position.
std::string ChokoSolver::note_on_limit(State state) {
  constexpr int kNoLimit = 10000;
  state.quiet = 0;
  choko::TableVerdict free = tables_.verdict(state);
  const auto [first, second] = Choko::material(state);
  const char* condition = "with a fresh count";
  // No win with so few sticks outlasts the default limit.
  if (free.sign == 0 && first + second <= small_sticks_ &&
      rules_.quiet_limit() < choko::TableRules().quiet_limit) {
    const Choko unlimited = rules_.with_quiet_limit(kNoLimit);
    free =
        choko::Oracle(unlimited, choko::all_tables(choko::table_rules(unlimited), small_sticks_), 0)
            .verdict(state);
    condition = "without it";
  }
  if (free.sign == 0) return {};
  return fmt::format(
      "quiet_limit={} turns a win into this draw: {} player {} wins, with {} plies to the next "
      "capture or placement.",
      rules_.quiet_limit(), condition, winner_by(sign_of(state.side) * free.sign), free.distance);
}

void ChokoSolver::describe_from_tables(const State& state, Solution& solution) {
  solution.from_tables = true;
  const choko::TableVerdict verdict = tables_.verdict(state);
  if (verdict.sign != 0) solution.distance = verdict.distance;
  for (auto& move : solution.moves) {
    if (move.value.value_or(0) != 0)
      move.distance = tables_.verdict_of_move(state, move.move).distance;
  }
  if (verdict.sign == 0) solution.note = note_on_limit(state);
  if (!tables_.covers_moves(state))
    solution.note +=
        (solution.note.empty() ? "" : " ") + ("A move may have no value. " + advice(state));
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
    solution.note = fmt::format("No proof was found within {} nodes (depth {}). {}", budget_, depth,
                                advice(state));
  }
  return solution;
}

}  // namespace pitlab::internal
