// Checks what a game tells the solver (`key`, `value_bounds` and `non_losing_moves`) against plain
// minimax, in the last plies of random games.
#include <pitlab/core/conformance/explorer.hpp>

#include <fmt/format.h>

#include <unordered_map>

namespace pitlab::internal {
namespace {

class HintChecks {
  using Position = Explorer::Position;

 public:
  explicit HintChecks(Explorer& explorer) : explorer_(explorer), game_(explorer.game) {}

  // Goes back from the end of a random game for as long as minimax can finish.
  void check_ending() {
    constexpr int kMovesAnEnding = 1500;
    const std::vector<Position> positions = explorer_.random_game();
    end_of_work_ = explorer_.moves_played() + kMovesAnEnding;
    for (auto ply = std::ssize(positions) - 1; ply >= 0; --ply) {
      if (!minimax(positions[ply], /*depth=*/0)) return;
    }
  }

 private:
  // Player 1's value, or nothing once the work for this ending is spent.
  std::optional<int> minimax(const Position& position, int depth) {
    // In a game whose positions repeat, a line could be long enough to overflow the stack.
    constexpr int kMaxDepth = 100;
    if (explorer_.is_over(position)) return explorer_.final_value(position.state);
    const int sign = sign_of(game_.mover(position.state));
    std::vector<std::pair<Move, int>> leads;
    int best = -game_.max_margin();
    for (const Move move : game_.legal_moves(position.state)) {
      if (explorer_.moves_played() >= end_of_work_ || depth == kMaxDepth) return std::nullopt;
      const std::optional<int> value = minimax(explorer_.after(position, move), depth + 1);
      if (!value) return std::nullopt;
      leads.emplace_back(move, sign * *value);
      best = std::max(best, sign * *value);
    }
    explorer_.look_at(position);
    check(position, best, leads);
    return sign * best;
  }

  // `lead` is the mover's under perfect play, and `leads` has the same for each move.
  void check(const Position& position, int lead, const std::vector<std::pair<Move, int>>& leads) {
    const SolverHints hints = game_.solver_hints(position.state);
    if (lead < hints.bounds.lower || lead > hints.bounds.upper) {
      explorer_.fail(position, fmt::format("its value for the mover is {}, but `value_bounds` "
                                           "gives {} to {}",
                                           lead, hints.bounds.lower, hints.bounds.upper));
    }
    if (hints.non_losing_moves && hints.bounds.lower < 1) {
      const MoveList legal = game_.legal_moves(position.state);
      for (const Move move : *hints.non_losing_moves) {
        if (!legal.contains(move))
          explorer_.fail(position, "`non_losing_moves` gives a move that is not legal");
      }
      for (const auto& [move, after] : leads) {
        if (after < 0 || hints.non_losing_moves->contains(move)) continue;
        explorer_.fail(position,
                       fmt::format("`non_losing_moves` leaves out {}, which does not lose",
                                   game_.move_text(move)));
      }
    }
    if (hints.key.empty()) return;
    const int gain = lead - sign_of(game_.mover(position.state)) *
                                static_cast<int>(game_.margin(position.state).value_or(0));
    const auto& [first, first_gain] = gains_.try_emplace(hints.key, position, gain).first->second;
    if (gain != first_gain) {
      explorer_.fail(position, fmt::format("it has the same `key` as {}, but the rest of the game "
                                           "is worth {} to its mover, and not {}",
                                           explorer_.describe(first), gain, first_gain));
    }
  }

  Explorer& explorer_;
  const AnyGame& game_;
  std::int64_t end_of_work_ = 0;
  std::unordered_map<std::string, std::pair<Position, int>> gains_;  // By key.
};

}  // namespace

void check_solver_hints(Explorer& explorer, std::int64_t moves) {
  // A match's solver values single rounds, whose ends AnyGame does not show.
  if (explorer.game.has_chance() || explorer.game.max_rounds() > 0) return;
  HintChecks checks(explorer);
  for (const std::int64_t end = explorer.moves_played() + moves; explorer.moves_played() < end;)
    checks.check_ending();
}

}  // namespace pitlab::internal
