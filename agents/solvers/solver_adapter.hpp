// Internal. Implements the Solver interface on top of a class `S` that needs only `value(state)`.
// `S` may also have `nodes()`, `can_reach` as in MarginSolver, and `why_unsolved(state)`.
#pragma once

#include <pitlab/agents/search/moves.hpp>
#include <pitlab/agents/solver.hpp>

#include <algorithm>

namespace pitlab::internal {

template <class S, Game G>
requires SolverFor<S, G>
class SolverAdapter final : public Solver {
  using State = typename SearchRules<G>::State;

 public:
  SolverAdapter(const G& game, const SolverLimits& limits)
      : game_(game), rules_(search_rules(game)), solver_(game, limits) {}

  Solution solve(const AnyState& any) override {
    const State state = unwrap(any);
    const std::uint64_t nodes_before = nodes();
    Solution solution;
    solution.value = value_of(state);
    for (const Move move : legal_moves_of(rules_, state))
      solution.moves.push_back({move, value_of(state_after(rules_, state, move))});
    if (solution.value) solution.line = principal_variation(state, *solution.value);
    if constexpr (requires { solver_.why_unsolved(state); }) {
      const auto has_value = [](const Solution::MoveValue& move) { return move.value.has_value(); };
      if (!solution.value || !std::ranges::all_of(solution.moves, has_value))
        solution.note = solver_.why_unsolved(state);
    }
    solution.nodes = nodes() - nodes_before;
    return solution;
  }

  std::optional<int> value(const AnyState& state) override { return value_of(unwrap(state)); }

  std::optional<int> value_after(const AnyState& state, Move move) override {
    return value_of(state_after(rules_, unwrap(state), move));
  }

  bool keeps_value(const AnyState& state, Move move, int value) override {
    return is_optimal(unwrap(state), move, value);
  }

  [[nodiscard]] std::uint64_t nodes() const override {
    if constexpr (requires { solver_.nodes(); }) return solver_.nodes();
    return 0;
  }

 private:
  std::vector<Move> principal_variation(State state, int value) {
    std::vector<Move> line;
    while (is_player(rules_.mover(state))) {
      const MoveList moves = legal_moves_of(rules_, state);
      const Move* best =
          std::ranges::find_if(moves, [&](Move move) { return is_optimal(state, move, value); });
      if (best == moves.end()) break;
      line.push_back(*best);
      check_length(rules_, state, std::ssize(line));
      rules_.play(state, *best);
    }
    return line;
  }

  std::optional<int> value_of(const State& state) {
    if (rules_.mover(state) == Mover::kNobody) return final_margin(rules_, state);
    if (rules_.mover(state) == Mover::kChance) return {};
    return solver_.value(state);
  }

  // Uses `can_reach` if the solver has it, since a bound is quicker to prove than a value.
  bool is_optimal(const State& state, Move move, int value) {
    if constexpr (requires { solver_.can_reach(state, Mover::kFirst, value); }) {
      const Mover mover = rules_.mover(state);
      return solver_.can_reach(state_after(rules_, state, move), mover, sign_of(mover) * value);
    }
    return value_of(state_after(rules_, state, move)) == value;
  }

  [[nodiscard]] State unwrap(const AnyState& any) const {
    return search_state(game_, any.as<typename G::State>());
  }

  const G& game_;
  const SearchRules<G>& rules_;
  S solver_;
};

}  // namespace pitlab::internal
