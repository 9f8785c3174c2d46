// Choko's solver. It probes the endgame tables, and above them tries to prove a result by an
// iterative-deepening AND/OR search within a node budget. Values are player 1's: 1, 0 or -1.
#include <pitlab/agents/games/choko/exact/exact.hpp>
#include <pitlab/agents/games/choko/exact/prober.hpp>
#include <pitlab/agents/variant/variant_solver.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>
#include <pitlab/core/playout.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/zeroed_array.hpp>
#include <pitlab/core/text/flags.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal::choko {
namespace {

constexpr int kMaxProofDepth = 200;
// Decompressing a block takes about as long as searching this many nodes.
constexpr std::uint64_t kNodesPerCacheMiss = 1000;

// The claim that `player` can force at least `min_result`: 0 for a draw, or 1 for a win.
struct Goal {
  Mover player;
  int min_result;
};

// An entry of the transposition table.
struct ProofEntry {
  std::array<std::uint64_t, 2> key;
  // For each goal: the depth at which it was proven, and the greatest at which it was not.
  std::array<std::uint8_t, 4> proven_at;
  std::array<std::uint8_t, 4> failed_at;
};

class ChokoSolver final : public Solver {
 public:
  using State = Choko::State;

  // Tables built on demand get half of the memory. The block cache and proofs_ get a quarter each.
  ChokoSolver(const AnyGame& game, const SolverLimits& limits)
      : game_(game),
        rules_(concrete<Choko>(game)),
        small_sticks_(
            small_sticks_within(table_rules(rules_), limits.memory_mb * limits.solvers / 2)),
        tables_(rules_, all_tables(table_rules(rules_), small_sticks_),
                limits.memory_mb * kMegabyte / 4),
        proofs_(std::min<std::uint64_t>(limits.memory_mb * kMegabyte / 4 / sizeof(ProofEntry),
                                        limits.nodes / 2 + 1)),
        node_budget_(limits.nodes) {}

  Solution solve(const AnyState& any) override {
    const auto state = any.as<State>();
    const std::uint64_t nodes_before = nodes_;
    node_limit_ = nodes_ + node_budget_;
    Solution solution;
    solution.value = lookup_value(state);
    for (const Move move : legal_moves_of(rules_, state))
      solution.moves.push_back({move, std::nullopt});
    int depth = 0;
    if (solution.value) {
      solve_from_tables(state, solution);
    } else {
      depth = search(state, solution);
    }
    solution.nodes = nodes_ - nodes_before;
    if (solution.value) {
      node_limit_ = nodes_ + node_budget_;
      add_principal_variation(state, static_cast<int>(*solution.value), depth, solution);
    } else {
      solution.note = fmt::format("No proof was found within {} nodes (depth {}). {}", node_budget_,
                                  depth, missing_tables_advice(state));
    }
    return solution;
  }

  // At the edge of the book only some moves have values, and grading those alone would be unfair.
  std::optional<double> value(const AnyState& state) override {
    return tables_.covers_moves(state.as<State>()) ? lookup_value(state.as<State>()) : std::nullopt;
  }

  std::optional<double> value_after(const AnyState& state, Move move) override {
    return lookup_value(state_after(rules_, state.as<State>(), move));
  }

  std::optional<bool> keeps_value(const AnyState& state, Move move, double value) override {
    const std::optional<double> after = value_after(state, move);
    return after ? std::optional(*after == value) : std::nullopt;
  }
  [[nodiscard]] std::uint64_t nodes() const override { return nodes_; }

 private:
  // The value of a finished game or of a position in the tables, without any search.
  std::optional<int> lookup_value(const State& state) {
    if (state.end != Choko::End::kNone) return final_margin(rules_, state);
    if (!tables_.covers(state)) return {};
    return sign_of(state.side) * tables_.wdl(state);
  }

  // Returns true if the goal is proven. False only means no proof within the depth and the budget.
  bool prove(const State& state, Goal goal, int depth) {
    ++prove_calls_;
    if (prove_calls_ % 1024 == 0) throw_if_stopped();
    ++nodes_;
    const std::uint64_t misses = tables_.cache_misses();
    const std::optional<int> result = lookup_value(state);
    nodes_ += kNodesPerCacheMiss * (tables_.cache_misses() - misses);
    if (result) return sign_of(goal.player) * *result >= goal.min_result;
    if (depth == 0 || nodes_ > node_limit_) return false;
    const int goal_index = 2 * seat_of(goal.player) + goal.min_result;
    ProofEntry& entry = proofs_[hash_to_index(Choko::hash(state), proofs_.size())];
    if (entry.key == Choko::key(state)) {
      if (entry.proven_at[goal_index] != 0 && entry.proven_at[goal_index] <= depth) return true;
      if (entry.failed_at[goal_index] >= depth) return false;
    }
    const MoveList moves = legal_moves_of(rules_, state);
    const auto holds = [&](Move move) {
      return prove(state_after(rules_, state, move), goal, depth - 1);
    };
    const bool proven = state.side == goal.player ? std::any_of(moves.begin(), moves.end(), holds)
                                                  : std::all_of(moves.begin(), moves.end(), holds);
    if (!proven && nodes_ > node_limit_) return false;
    if (entry.key != Choko::key(state)) entry = {Choko::key(state), {}, {}};
    auto& depths = proven ? entry.proven_at : entry.failed_at;
    depths[goal_index] = static_cast<std::uint8_t>(depth);
    return proven;
  }

  std::optional<int> proven_value(const State& state, int depth) {
    for (const Mover player : {Mover::kFirst, Mover::kSecond}) {
      if (prove(state, {player, 1}, depth)) return sign_of(player);
    }
    if (prove(state, {Mover::kFirst, 0}, depth) && prove(state, {Mover::kSecond, 0}, depth))
      return 0;
    return {};
  }

  // Deepens until the position and then all its moves have values, or the budget is spent.
  // Returns the depth that the search of the position itself reached.
  int search(const State& state, Solution& solution) {
    for (auto& move : solution.moves)
      move.value = lookup_value(state_after(rules_, state, move.move));
    int proof_depth = 0;
    while (!solution.value && proof_depth < kMaxProofDepth && nodes_ < node_limit_) {
      ++proof_depth;
      solution.value = proven_value(state, proof_depth);
    }
    const auto is_solved = [](const Solution::MoveValue& move) { return move.value.has_value(); };
    for (int depth = 0; depth < kMaxProofDepth; ++depth) {
      if (nodes_ >= node_limit_ || std::ranges::all_of(solution.moves, is_solved)) break;
      for (auto& move : solution.moves) {
        if (!move.value) move.value = proven_value(state_after(rules_, state, move.move), depth);
      }
    }
    return proof_depth;
  }

  // Follows the proof down to the tables, and then the tables as far as they go.
  void add_principal_variation(State state, int value, int depth, Solution& solution) {
    while (state.end == Choko::End::kNone) {
      const MoveList moves = legal_moves_of(rules_, state);
      const int movers_value = sign_of(state.side) * value;
      // A losing player avoids a faster loss. Any other player picks a move that keeps the proof.
      const auto is_best = [&](Move move) {
        const State next = state_after(rules_, state, move);
        if (movers_value >= 0) return prove(next, {state.side, movers_value}, depth - 1);
        return !prove(next, {value > 0 ? Mover::kFirst : Mover::kSecond, 1},
                      std::max(depth - 2, 0));
      };
      const bool in_tables = tables_.covers(state);
      if (in_tables && !tables_.covers_moves(state)) return;
      const Move best = in_tables ? tables_.best_move(state, moves)
                                  : *std::ranges::max_element(moves, {}, is_best);
      if (nodes_ > node_limit_) return;
      solution.line.push_back(best);
      // A draw has no end to aim for, so one move that holds it is enough.
      if (value == 0) return;
      state = state_after(rules_, state, best);
      --depth;
    }
  }

  [[nodiscard]] std::string missing_tables_advice(const State& state) const {
    if (!Prober::can_have_table(state) || !Prober::can_have_table(rules_.start()))
      return "With sticks in hand, tables have only what arises under forced_reply=always.";
    const std::optional<std::string> how = make_tablebase()->how_to_build(game_);
    return how ? "Its tables are not in the cache. " + *how
               : fmt::format("Its tables need more {}.", argument_name("memory_mb"));
  }

  // If a drawn position is drawn only because of the quiet limit, returns a note that says so.
  std::string quiet_limit_note(State state) {
    constexpr int kNoLimit = 10000;
    state.quiet = 0;
    ProbeResult relaxed = tables_.probe(state);
    const auto [first, second] = Choko::material(state);
    const char* condition = "with a fresh count";
    // No win with so few sticks outlasts the default limit.
    if (relaxed.wdl == 0 && first + second <= small_sticks_ &&
        rules_.quiet_limit() < TableRules().quiet_limit) {
      const Choko unlimited = rules_.with_quiet_limit(kNoLimit);
      relaxed =
          Prober(unlimited, all_tables(table_rules(unlimited), small_sticks_), /*cache_bytes=*/0)
              .probe(state);
      condition = "without it";
    }
    if (relaxed.wdl == 0) return {};
    return fmt::format(
        "quiet_limit={} turns a win into this draw: {} player {} wins, with {} plies to the next "
        "capture or placement.",
        rules_.quiet_limit(), condition, winner_by(sign_of(state.side) * relaxed.wdl),
        relaxed.distance);
  }

  void solve_from_tables(const State& state, Solution& solution) {
    solution.from_tables = true;
    const ProbeResult result = tables_.probe(state);
    if (result.wdl != 0) solution.distance = result.distance;
    for (auto& move : solution.moves) {
      const State next = state_after(rules_, state, move.move);
      if (next.end == Choko::End::kNone && !tables_.covers(next)) continue;
      const ProbeResult move_result = tables_.probe_move(state, move.move);
      move.value = sign_of(state.side) * move_result.wdl;
      if (move_result.wdl != 0) move.distance = move_result.distance;
    }
    if (result.wdl == 0) solution.note = quiet_limit_note(state);
    if (!tables_.covers_moves(state))
      solution.note += (solution.note.empty() ? "" : " ") +
                       ("A move may have no value. " + missing_tables_advice(state));
  }

  const AnyGame& game_;
  const Choko& rules_;
  int small_sticks_;  // Tables of up to this many sticks are built on demand.
  Prober tables_;
  ZeroedArray<ProofEntry> proofs_;
  std::uint64_t node_budget_;  // Nodes for one search.
  std::uint64_t prove_calls_ = 0;
  std::uint64_t nodes_ = 0;  // The calls of prove(), plus a charge for each block decompressed.
  std::uint64_t node_limit_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const AnyGame& game, const SolverLimits& limits) {
  return for_variant(game, std::make_unique<ChokoSolver>(game.plain(), limits));
}

}  // namespace pitlab::internal::choko
