// Internal. Tests an agent on a suite: positions in which the exact result of every move is known.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/agents/solvers/tablebase.hpp>

namespace pitlab::internal {

struct PhaseMistakes {
  std::string phase;
  // Index 0 counts drawn positions, and index 1 those that are won for the mover.
  std::array<int, 2> positions{};
  std::array<int, 2> mistakes{};
};

// Counts mistakes by phase of the game. Without a time budget, the thread count changes nothing.
std::vector<PhaseMistakes> grade_suite(const Registry& registry, const AnyGame& game,
                                       const Spec& agent, const std::vector<SuitePosition>& suite,
                                       std::uint64_t seed);
// Counts the positions in which the agent's move is worse than the best move.
std::int64_t count_mistakes(const Registry& registry, const AnyGame& game, const Spec& agent,
                            const std::vector<SuitePosition>& suite);

// Returns the suite that ships with the game. Without one, samples up to `max_positions` positions
// from random games, which the solver can value quickly and in which some move loses value.
std::vector<SuitePosition> exact_positions(const Registry& registry, const AnyGame& game,
                                           std::int64_t max_positions);

}  // namespace pitlab::internal
