#include <pitlab/agents/variant/variant_solver.hpp>
#include <pitlab/core/variant/variant_game.hpp>

#include <cmath>

namespace pitlab::internal {
namespace {

class VariantSolver final : public Solver {
 public:
  VariantSolver(const AnyGame& game, std::unique_ptr<Solver> plain)
      : game_(game), plain_(std::move(plain)), has_margin_(game.margin(game.start()).has_value()) {}

  Solution solve(const AnyState& state) override {
    const std::uint64_t nodes_before = nodes();
    Solution solution = in_first_turn(state) ? solve_first_turn(state) : solve_later(state);
    solution.nodes = nodes() - nodes_before;
    return solution;
  }

  std::optional<double> value(const AnyState& state) override {
    if (!in_first_turn(state)) return value_at(state, plain_->value(state));
    std::optional<double> best;
    for (const Move move : game_.legal_moves(state)) {
      const std::optional<double> after = value_after(state, move);
      if (!after) return {};
      best = std::max(best, after);
    }
    return best;
  }

  std::optional<double> value_after(const AnyState& state, Move move) override {
    AnyState next = state;
    game_.play(next, move);
    if (move == game_.swap_move()) return value_at(next, plain_->value(state));
    if (next.pie == Pie::kOpen && game_.mover(next) == Mover::kChance) return {};
    return in_first_turn(next) ? value(next) : value_at(next, plain_->value_after(state, move));
  }

  std::optional<bool> keeps_value(const AnyState& state, Move move, double value) override {
    // Where the plain value can be told from this one, its solver may have a quicker proof.
    if (state.pie != Pie::kOpen && (has_margin_ || game_.komi() == 0))
      return plain_->keeps_value(state, move, swap_sign(state) * value + game_.komi());
    const std::optional<double> after = value_after(state, move);
    return after ? std::optional(*after == value) : std::nullopt;
  }

  [[nodiscard]] std::uint64_t nodes() const override { return plain_->nodes(); }
  void share_budget() override { plain_->share_budget(); }
  void forget() override { plain_->forget(); }
  [[nodiscard]] std::string why_unsolved() const override { return plain_->why_unsolved(); }

 private:
  [[nodiscard]] bool in_first_turn(const AnyState& state) const {
    return state.pie == Pie::kOpen && game_.mover(state) == Mover::kFirst;
  }

  // The value of `state`, given that of the same position in the plain game.
  [[nodiscard]] std::optional<double> value_at(const AnyState& state,
                                               std::optional<double> plain) const {
    if (!plain) return {};
    double lead = *plain - game_.komi();
    if (!has_margin_ && lead != 0) lead = std::copysign(1, lead);
    // Player 2 takes whichever side is ahead. Adding 0 turns -0 into 0.
    return (state.pie == Pie::kOpen ? -std::abs(lead) : swap_sign(state) * lead) + 0;
  }

  Solution solve_later(const AnyState& state) {
    Solution solution = plain_->solve(state);
    AnyState chosen = state;
    if (state.pie == Pie::kOpen) chosen.pie = Pie::kNone;
    for (auto& move : solution.moves) move.value = value_at(chosen, move.value);
    if (state.pie == Pie::kOpen) {
      chosen.pie = Pie::kSwapped;
      const std::optional<double> swapped = value_at(chosen, solution.value);
      solution.moves.push_back({*game_.swap_move(), swapped, solution.distance});
      if (swapped && *swapped < 0) solution.line.insert(solution.line.begin(), *game_.swap_move());
    }
    solution.value = value_at(state, solution.value);
    return solution;
  }

  Solution solve_first_turn(const AnyState& state) {
    Solution solution;
    for (const Move move : game_.legal_moves(state))
      solution.moves.push_back({move, value_after(state, move)});
    if (!std::ranges::min(solution.moves, {}, &Solution::MoveValue::value).value) {
      solution.note = "Under the pie rule, every first turn must be solved. " + why_unsolved();
      return solution;
    }
    const auto best = std::ranges::max(solution.moves, {}, &Solution::MoveValue::value);
    AnyState next = state;
    game_.play(next, best.move);
    if (next.pie == Pie::kOpen) {
      const Solution rest = solve(next);
      solution.line = rest.line;
      solution.from_tables = rest.from_tables;
    }
    solution.line.insert(solution.line.begin(), best.move);
    solution.value = best.value;
    return solution;
  }

  const AnyGame& game_;
  std::unique_ptr<Solver> plain_;
  bool has_margin_;
};

}  // namespace

std::unique_ptr<Solver> for_variant(const AnyGame& game, std::unique_ptr<Solver> plain) {
  if (!game.has_pie_or_komi()) return plain;
  return std::make_unique<VariantSolver>(game, std::move(plain));
}

}  // namespace pitlab::internal
