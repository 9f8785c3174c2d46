#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/parallel.hpp>
#include <pitlab/experiments/grading/suite.hpp>

#include <algorithm>

namespace pitlab::internal {

std::vector<PhaseMarks> mark_suite(const Registry& registry, const AnyGame& game, const Spec& agent,
                                   const std::vector<SuitePosition>& suite, std::uint64_t seed) {
  std::vector<std::unique_ptr<Agent>> agents(thread_count());
  for (auto& made : agents) made = registry.make_agent(game, agent);
  std::vector<Move> chosen(suite.size());
  parallel_for(suite.size(), [&](std::size_t index, int thread) {
    const AnyState& state = suite[index].state;
    agents[thread]->new_game(combine(seed, index));
    chosen[index] = agents[thread]->choose({state, state, {}}).move;
    throw_if_stopped();  // A search that was cut short must not be marked.
    if (!suite[index].results.contains(chosen[index]))
      throw std::runtime_error("the agent's move is illegal in " + game.position_text(state));
  });
  std::vector<PhaseMarks> marks;
  for (std::size_t index = 0; index < suite.size(); ++index) {
    const SuitePosition& position = suite[index];
    if (marks.empty() || marks.back().phase != position.phase) marks.push_back({position.phase});
    int value = 0;
    for (const auto& [move, result] : position.results) value = std::max(value, result);
    ++marks.back().positions[value];
    marks.back().thrown[value] += static_cast<int>(position.results.at(chosen[index]) < value);
  }
  return marks;
}

}  // namespace pitlab::internal
