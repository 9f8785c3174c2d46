// Internal. Tries an agent on positions whose moves have known results.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal {

struct PhaseMarks {
  std::string phase;
  // By the position's value for the mover: a draw, then a win.
  std::array<int, 2> positions{};
  std::array<int, 2> thrown{};
};

// In the suite's order of phases. Without a time budget it does not depend on the threads.
std::vector<PhaseMarks> mark_suite(const Registry& registry, const AnyGame& game, const Spec& agent,
                                   const std::vector<SuitePosition>& suite, std::uint64_t seed);
// The positions in which the agent's move loses exact value.
std::int64_t count_mistakes(const Registry& registry, const AnyGame& game, const Spec& agent,
                            const std::vector<SuitePosition>& suite);

// The game's shipped suite. Failing that, up to so many positions of random play that its solver
// values quickly, and in which some move loses value.
std::vector<SuitePosition> exact_positions(const Registry& registry, const AnyGame& game,
                                           std::int64_t most);

}  // namespace pitlab::internal
