// Internal. Proves whether a player can force a Jimafesosh round to end within a set of margins.
//
// The match solver needs such proofs because a larger margin is not always better: the margin
// decides who starts the next round.
#pragma once

#include <pitlab/agents/solvers/search_solver.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

#include <bitset>

namespace pitlab::internal {

using RoundSolver = SearchSolver<Jimafesosh>;

// Bit kCounters + m stands for player 1's margin m.
using MarginSet = std::bitset<2 * jimafesosh::kCounters + 1>;

class OutcomeProver {
 public:
  using State = jimafesosh::RoundState;

  // The solver must have kUnlimitedNodes.
  OutcomeProver(const jimafesosh::Round& rules, RoundSolver& solver, Mover player,
                const MarginSet& goal, std::size_t memory_bytes)
      : rules_(rules),
        solver_(solver),
        player_(player),
        goal_(goal),
        table_(memory_bytes / sizeof(Entry)) {}

  // Returns whether `player` can force the round to end with a margin in `goal`.
  bool can_force(const State& state) {
    const auto key = jimafesosh::Round::key_with_margin(state);
    Entry& entry = table_[hash_to_index(jimafesosh::Round::hash(state), table_.size())];
    if (entry.key == key) return entry.reaches_goal;
    if (const auto decided = decided_by_margins(state)) return *decided;
    throw_if_stopped();
    const bool own_turn = state.mover == player_;
    bool reaches_goal = !own_turn;
    for (const State& next : successors(state)) {
      reaches_goal = can_force(next);
      if (reaches_goal == own_turn) break;
    }
    entry = {key, reaches_goal};
    return reaches_goal;
  }

  // Returns the position after a move by `player` that still forces the goal.
  State play_towards_goal(const State& state) {
    const auto children = successors(state);
    return *std::find_if(children.begin(), children.end() - 1,
                         [&](const State& next) { return can_force(next); });
  }

 private:
  [[nodiscard]] bool in_goal(int margin) const { return goal_[jimafesosh::kCounters + margin]; }

  // Tries the margin solver first. The goal is forced if the player can force a lead from which
  // every greater lead is in the goal, and is not if the player cannot force the lowest lead in the
  // goal. One of the two always holds in a finished round.
  std::optional<bool> decided_by_margins(const State& state) {
    const int sign = sign_of(player_);
    const int best_lead =
        sign * state.margin + (state.mover == Mover::kNobody ? 0 : state.counters_left);
    const int worst_lead = 2 * sign * state.margin - best_lead;
    int sufficient = best_lead + 1;
    while (sufficient > worst_lead && in_goal(sign * (sufficient - 1))) --sufficient;
    if (*solver_.can_reach(state, player_, sufficient)) return true;
    int necessary = worst_lead;
    while (necessary <= best_lead && !in_goal(sign * necessary)) ++necessary;
    if (!*solver_.can_reach(state, player_, necessary)) return false;
    return {};
  }

  // Large captures come first. Inlining would put the move list in every frame of a deep recursion.
  [[nodiscard, gnu::noinline]] std::vector<State> successors(const State& state) const {
    const MoveList moves = legal_moves_of(rules_, state);
    std::vector<State> states(moves.size(), state);
    for (int i = 0; i < moves.size(); ++i) rules_.play(states[i], moves[i]);
    std::stable_sort(states.begin(), states.end(), [](const State& a, const State& b) {
      return a.counters_left < b.counters_left;
    });
    return states;
  }

  struct Entry {
    std::array<std::uint64_t, 2> key;
    bool reaches_goal;
  };

  const jimafesosh::Round& rules_;
  RoundSolver& solver_;
  Mover player_;
  MarginSet goal_;
  ZeroedArray<Entry> table_;
};

}  // namespace pitlab::internal
