// Internal. The solver that every game without chance has, unless it is given another. It finds a
// value by a series of null-window searches, within a budget of nodes.
#pragma once

#include <pitlab/agents/solver.hpp>
#include <pitlab/agents/solvers/null_window_search.hpp>

#include <numeric>

namespace pitlab::internal {

// Why the solver gave no value.
std::string out_of_budget_note();
std::string endless_line_note(std::int64_t plies);

// The nodes in which the solver looks at about so many moves. This makes a budget that takes about
// the same time in every game.
std::uint64_t nodes_for_moves(const AnyGame& game, std::uint64_t moves);
// Tries the start for about a second. A stock game's answer is `cached`; a user's code may change.
bool start_is_solved_quickly(const AnyGame& game, const SolverFactory& make_solver, bool cached);

// R may be a class that adds tables to the game's rules. It is then made from those rules and the
// bytes that the solver may use, and its `spare_bytes()` are left for the transposition table.
template <Game G, Rules R = SearchRules<G>>
class SearchSolver {
  using State = typename R::State;
  static constexpr bool kHasTables = !std::is_same_v<R, SearchRules<G>>;

 public:
  SearchSolver(const G& game, const SolverLimits& limits)
      : rules_(rules_for(game, usable_bytes(limits))),
        search_(rules_, table_bytes(usable_bytes(limits)), limits.progress),
        budget_(std::min(limits.nodes, kUnlimitedNodes)) {}

  [[nodiscard]] std::uint64_t nodes() const { return search_.nodes(); }
  void forget() {
    search_.forget();
    last_value_ = 0;
  }
  // Everything from here to the next call shares one budget.
  void renew_budget() {
    node_limit_ = nodes() + budget_;
    why_unsolved_.clear();
  }
  // This is empty unless a search has given up since the budget was renewed.
  [[nodiscard]] const std::string& why_unsolved() const { return why_unsolved_; }

  // Returns whether `player` can force a final lead of at least `lead`.
  std::optional<bool> can_reach(const State& state, Mover player, int lead) {
    const auto found = bound(state, player, lead);
    return found ? std::optional(*found >= lead) : std::nullopt;
  }

  // MTD(f) (Plaat, Schaeffer, Pijls and de Bruin 1996). Its first guess is the last value, which is
  // usually near.
  std::optional<int> value(const State& state) {
    // In a game with very many margins, each search might narrow the range by little.
    constexpr int kSearchesBeforeBisection = 16;
    int lower = -max_margin(rules_);
    int upper = max_margin(rules_);
    int guess = traits_of(rules_).has_margin
                    ? last_value_
                    : static_cast<int>(rules_.mover(state) == Mover::kFirst);
    for (int searches = 0; lower < upper; ++searches) {
      if (searches >= kSearchesBeforeBisection) guess = std::midpoint(upper, lower);
      const int target = std::clamp(guess, lower + 1, upper);
      const auto found = bound(state, Mover::kFirst, target);
      if (!found) return std::nullopt;
      guess = *found;
      (guess >= target ? lower : upper) = guess;
    }
    last_value_ = lower;
    return lower;
  }

 private:
  // The rest of the program needs some of the memory.
  static std::size_t usable_bytes(const SolverLimits& limits) {
    return (limits.memory_mb - std::min<std::size_t>(limits.memory_mb / 2, 24)) * kMegabyte;
  }

  static decltype(auto) rules_for(const G& game, [[maybe_unused]] std::size_t bytes) {
    if constexpr (kHasTables) {
      return R(search_rules(game), bytes);
    } else {
      return search_rules(game);
    }
  }

  [[nodiscard]] std::size_t table_bytes(std::size_t usable) const {
    if constexpr (kHasTables) return rules_.spare_bytes();
    return usable;
  }

  // NullWindowSearch::bound, for either player's lead.
  std::optional<int> bound(const State& state, Mover player, int target) {
    const Mover mover = rules_.mover(state);
    if (mover == Mover::kNobody) return sign_of(player) * final_margin(rules_, state);
    if constexpr (requires { rules_.why_no_key(state); }) {
      if (const auto reason = rules_.why_no_key(state)) {
        if (why_unsolved_.empty()) why_unsolved_ = *reason;
        return std::nullopt;
      }
    }
    const auto found = search_.bound(state, mover == player ? target : 1 - target, node_limit_);
    if (found) return mover == player ? *found : -*found;
    if (!why_unsolved_.empty()) return std::nullopt;
    why_unsolved_ =
        search_.met_endless_line() ? endless_line_note(max_plies<R>()) : out_of_budget_note();
    node_limit_ = 0;  // Other moves would meet the endless line again.
    return std::nullopt;
  }

  std::conditional_t<kHasTables, R, const R&> rules_;
  NullWindowSearch<R> search_;
  std::uint64_t budget_;
  std::uint64_t node_limit_ = budget_;
  int last_value_ = 0;
  std::string why_unsolved_;
};

}  // namespace pitlab::internal
