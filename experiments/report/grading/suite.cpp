#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/report/grading/suite.hpp>

#include <algorithm>
#include <set>

namespace pitlab::internal {
namespace {

std::vector<Move> moves_chosen(const Registry& registry, const AnyGame& game, const Spec& agent,
                               const std::vector<SuitePosition>& suite, std::uint64_t seed) {
  std::vector<std::unique_ptr<Agent>> agents(thread_count());
  for (auto& instance : agents) instance = registry.make_unchecked_agent(game, agent);
  std::vector<Move> chosen(suite.size());
  parallel_for(suite.size(), [&](std::size_t index, int thread) {
    const AnyState& state = suite[index].state;
    agents[thread]->new_game(combine(seed, index));
    chosen[index] = agents[thread]->choose({state, state, {}}).move;
    throw_if_stopped();  // An interrupted search must not be graded.
    if (!suite[index].results.contains(chosen[index]))
      throw std::runtime_error("the agent's move is illegal in " + game.position_text(state));
  });
  return chosen;
}

// Results are the mover's, so the best is the largest.
int best_result(const SuitePosition& position) {
  return std::ranges::max_element(position.results, {},
                                  [](const auto& entry) { return entry.second; })
      ->second;
}

// Plays a random game. Reservoir sampling picks one of the positions where a player had a choice.
std::optional<AnyState> random_decision_position(const AnyGame& game, Rng& rng) {
  std::optional<AnyState> kept;
  int seen = 0;
  AnyState state = game.start();
  while (game.mover(state) != Mover::kNobody) {
    const bool has_choice = is_player(game.mover(state)) && game.legal_moves(state).size() > 1;
    if (has_choice && rng.below(++seen) == 0) kept = state;
    game.play(state, game.random_move(state, rng));
  }
  return kept;
}

std::optional<SuitePosition> solve_if_moves_differ(const AnyGame& game, Solver& solver,
                                                   const AnyState& state) {
  SuitePosition position{/*phase=*/"", state, {}};
  std::set<int> values;
  for (const Move move : game.legal_moves(state)) {
    const auto value = solver.value_after(state, move);
    if (!value) return {};
    position.results[move] = sign_of(game.mover(state)) * static_cast<int>(*value);
    values.insert(position.results[move]);
  }
  return values.size() > 1 ? std::optional(position) : std::nullopt;
}

}  // namespace

std::vector<SuitePosition> exact_positions(const Registry& registry, const AnyGame& game,
                                           std::int64_t max_positions) {
  constexpr int kTriesPerPosition = 10;
  const Knowledge& known = registry.knowledge(game.name());
  try {
    if (known.tablebase) return known.tablebase->suite(game);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): none ships for these rules.
  }
  if (!known.solves_quickly || !known.solves_quickly(game)) return {};
  const auto solver = registry.make_solver(game, {});
  std::vector<SuitePosition> found;
  std::set<std::uint64_t> seen;
  Rng rng;
  for (int tries = 0; tries < kTriesPerPosition * max_positions; ++tries) {
    if (std::ssize(found) == max_positions) break;
    throw_if_stopped();
    const auto state = random_decision_position(game, rng);
    if (!state || !seen.insert(game.symmetric_hash(*state)).second) continue;
    if (const auto position = solve_if_moves_differ(game, *solver, *state))
      found.push_back(*position);
  }
  return found;
}

std::int64_t count_mistakes(const Registry& registry, const AnyGame& game, const Spec& agent,
                            const std::vector<SuitePosition>& suite) {
  const std::vector<Move> chosen = moves_chosen(registry, game, agent, suite, /*seed=*/0);
  std::int64_t mistakes = 0;
  for (std::size_t index = 0; index < suite.size(); ++index)
    mistakes +=
        static_cast<int>(suite[index].results.at(chosen[index]) < best_result(suite[index]));
  return mistakes;
}

std::vector<PhaseMistakes> grade_suite(const Registry& registry, const AnyGame& game,
                                       const Spec& agent, const std::vector<SuitePosition>& suite,
                                       std::uint64_t seed) {
  const std::vector<Move> chosen = moves_chosen(registry, game, agent, suite, seed);
  std::vector<PhaseMistakes> phases;
  for (std::size_t index = 0; index < suite.size(); ++index) {
    const SuitePosition& position = suite[index];
    if (phases.empty() || phases.back().phase != position.phase) phases.push_back({position.phase});
    const int value = std::max(best_result(position), 0);
    ++phases.back().positions[value];
    phases.back().mistakes[value] += static_cast<int>(position.results.at(chosen[index]) < value);
  }
  return phases;
}

}  // namespace pitlab::internal
