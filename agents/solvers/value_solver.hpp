// Internal. A whole Solver, from a class that only values positions.
#pragma once

#include <pitlab/agents/solver.hpp>

#include <algorithm>

namespace pitlab::internal {

template <class S, Game G>
requires SolverFor<S, G>
class ValueSolver final : public Solver {
  using State = typename SearchRules<G>::State;

 public:
  ValueSolver(const G& game, const SolverLimits& limits)
      : game_(game), rules_(search_rules(game)), solver_(game, limits) {}

  Solution solve(const AnyState& any) override {
    State state = searched(any);
    const std::uint64_t nodes_before = nodes();
    Solution solution;
    solution.value = value_of(state);
    for (const Move move : moves_of(state))
      solution.moves.push_back({move, value_of(after(state, move))});
    while (solution.value && is_player(rules_.mover(state))) {
      const MoveList moves = moves_of(state);
      const Move* best = std::find_if(moves.begin(), moves.end(), [&](Move move) {
        return keeps_value(state, move, *solution.value);
      });
      if (best == moves.end()) break;
      solution.line.push_back(*best);
      rules_.play(state, *best);
    }
    if constexpr (requires { S::kUnsolvedNote; }) {
      const auto has_value = [](const Solution::MoveValue& move) { return move.value.has_value(); };
      if (!solution.value || !std::ranges::all_of(solution.moves, has_value))
        solution.note = S::kUnsolvedNote;
    }
    solution.nodes = nodes() - nodes_before;
    return solution;
  }

  std::optional<int> value(const AnyState& state) override { return value_of(searched(state)); }

  std::optional<int> value_after(const AnyState& state, Move move) override {
    return value_of(after(searched(state), move));
  }

  bool keeps(const AnyState& state, Move move, int value) override {
    return keeps_value(searched(state), move, value);
  }

  [[nodiscard]] std::uint64_t nodes() const override {
    if constexpr (requires { solver_.nodes(); }) return solver_.nodes();
    return 0;
  }

 private:
  std::optional<int> value_of(const State& state) {
    if (rules_.mover(state) == Mover::kNobody) return final_margin(rules_, state);
    if (rules_.mover(state) == Mover::kChance) return {};
    return solver_.value(state);
  }

  // A bound is quicker to prove than a value, for a solver that can.
  bool keeps_value(const State& state, Move move, int value) {
    if constexpr (requires { solver_.can_reach(state, Mover::kFirst, value); }) {
      const Mover mover = rules_.mover(state);
      return solver_.can_reach(after(state, move), mover, sign_of(mover) * value);
    }
    return value_of(after(state, move)) == value;
  }

  [[nodiscard]] State searched(const AnyState& any) const {
    return search_state(game_, any.as<typename G::State>());
  }

  [[nodiscard]] State after(State state, Move move) const {
    rules_.play(state, move);
    return state;
  }

  [[nodiscard]] MoveList moves_of(const State& state) const {
    MoveList moves;
    rules_.legal_moves(state, moves);
    return moves;
  }

  const G& game_;
  const SearchRules<G>& rules_;
  S solver_;
};

}  // namespace pitlab::internal
