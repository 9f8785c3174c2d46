// Internal. Implements the Solver interface on top of a class `S` that needs only `value(state)`.
// `S` may also have `nodes()`, `can_reach` and a budget, as SearchSolver has.
#pragma once

#include <pitlab/agents/search/moves.hpp>
#include <pitlab/agents/solver.hpp>

#include <algorithm>

namespace pitlab::internal {

template <class S, Game G>
requires SolverFor<S, G>
class SolverAdapter final : public Solver {
  using State = typename SearchRules<G>::State;
  static constexpr bool kHasBudget = requires(S & solver) { solver.renew_budget(); };

 public:
  SolverAdapter(const G& game, const SolverLimits& limits)
      : game_(game), rules_(search_rules(game)), solver_(game, limits) {}

  Solution solve(const AnyState& any) override {
    const State state = begin_query(any);
    const std::uint64_t nodes_before = nodes();
    Solution solution;
    solution.value = value_of(state);
    for (const Move move : legal_moves_of(rules_, state))
      solution.moves.push_back({move, value_of(state_after(rules_, state, move))});
    const auto has_value = [](const Solution::MoveValue& move) { return move.value.has_value(); };
    if (!solution.value || !std::ranges::all_of(solution.moves, has_value))
      solution.note = why_unsolved();
    if (solution.value)
      solution.line = principal_variation(state, static_cast<int>(*solution.value));
    solution.nodes = nodes() - nodes_before;
    return solution;
  }

  std::optional<double> value(const AnyState& state) override {
    return value_of(begin_query(state));
  }

  std::optional<double> value_after(const AnyState& state, Move move) override {
    return value_of(state_after(rules_, begin_query(state), move));
  }

  std::optional<bool> keeps_value(const AnyState& state, Move move, double value) override {
    return is_optimal(begin_query(state), move, static_cast<int>(value));
  }

  [[nodiscard]] std::uint64_t nodes() const override {
    if constexpr (requires { solver_.nodes(); }) return solver_.nodes();
    return 0;
  }

  void share_budget() override {
    shares_budget_ = true;
    if constexpr (kHasBudget) solver_.renew_budget();
  }

  void forget() override {
    if constexpr (kHasBudget) solver_.forget();
  }

  [[nodiscard]] std::string why_unsolved() const override {
    if constexpr (kHasBudget) return solver_.why_unsolved();
    return {};
  }

 private:
  State begin_query(const AnyState& any) {
    if constexpr (kHasBudget) {
      if (!shares_budget_) solver_.renew_budget();
    }
    return search_state(game_, any.as<typename G::State>());
  }

  // Without margins, every move of a lost position is as good as another, and so is every way to
  // win. A reader expects the winner to end the game when he can, and the loser to put that off.
  [[nodiscard]] MoveList natural_moves_first(const State& state, int value) const {
    MoveList moves = legal_moves_of(rules_, state);
    if (traits_of(rules_).has_margin || value == 0) return moves;
    const auto ends_in_the_win = [&](const State& from, Move move) {
      const State next = state_after(rules_, from, move);
      return rules_.mover(next) == Mover::kNobody && final_margin(rules_, next) == value;
    };
    std::stable_partition(moves.begin(), moves.end(), [&](Move move) {
      const bool ends = ends_in_the_win(state, move);
      if (sign_of(rules_.mover(state)) == value) return ends;
      const State next = state_after(rules_, state, move);
      if (!is_player(rules_.mover(next))) return !ends;
      return std::ranges::none_of(legal_moves_of(rules_, next),
                                  [&](Move reply) { return ends_in_the_win(next, reply); });
    });
    return moves;
  }

  // It stops short where no move can be shown to be best.
  std::vector<Move> principal_variation(State state, int value) {
    std::vector<Move> line;
    while (is_player(rules_.mover(state))) {
      const MoveList moves = natural_moves_first(state, value);
      const Move* best = std::ranges::find_if(
          moves, [&](Move move) { return is_optimal(state, move, value).value_or(false); });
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
  std::optional<bool> is_optimal(const State& state, Move move, int value) {
    const State next = state_after(rules_, state, move);
    if constexpr (requires { solver_.can_reach(state, Mover::kFirst, value); }) {
      const Mover mover = rules_.mover(state);
      return solver_.can_reach(next, mover, sign_of(mover) * value);
    } else {
      const std::optional<int> found = value_of(next);
      return found ? std::optional(*found == value) : std::nullopt;
    }
  }

  const G& game_;
  const SearchRules<G>& rules_;
  S solver_;
  bool shares_budget_ = false;
};

}  // namespace pitlab::internal
