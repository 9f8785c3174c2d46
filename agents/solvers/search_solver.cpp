#include <pitlab/agents/solvers/search_solver.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/text/flags.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::string out_of_budget_note() {
  return fmt::format(
      "What is unknown is too large to solve within the limit on nodes, which {} raises.",
      argument_name("nodes"));
}

std::string endless_line_note(std::int64_t plies) {
  return fmt::format(
      "The solver gave up on a line of play that has not ended after {} plies. It cannot solve a "
      "game in which positions repeat; a limit on moves without progress prevents that.",
      plies);
}

std::uint64_t nodes_for_moves(const AnyGame& game, std::uint64_t moves) {
  // A node looks at each of its moves. The start may be a poor sample, so a random game is used.
  constexpr int kSampledPlies = 200;
  Rng rng;
  std::uint64_t choices = 0;
  std::uint64_t plies = 0;
  for (AnyState state = game.start(); game.mover(state) != Mover::kNobody && plies < kSampledPlies;
       game.play(state, game.random_move(state, rng))) {
    choices += game.legal_moves(state).size();
    ++plies;
  }
  return moves * plies / std::max<std::uint64_t>(choices, 1);
}

bool start_is_solved_quickly(const AnyGame& game, const SolverFactory& make_solver, bool cached) {
  constexpr std::uint64_t kQuickMoves = 12'000'000;
  const auto measure = [&] {
    const SolverLimits limits{.memory_mb = 128, .nodes = nodes_for_moves(game, kQuickMoves)};
    return make_solver(game, limits)->value(game.start()).has_value();
  };
  if (!cached) return measure();
  const std::string name = fmt::format("{}-quick-{:016x}", game.name(), combine(0, game.text()));
  const auto fill = [&](TableBytes& bytes) { bytes[0] = static_cast<std::uint8_t>(measure()); };
  return (*cached_table(name, /*size=*/1, fill))[0] != 0;
}

}  // namespace pitlab::internal
