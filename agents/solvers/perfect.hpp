// Internal. The agent `perfect`, for any game whose solver values every position.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/knowledge.hpp>

namespace pitlab::internal {

Description describe_perfect_agent();
std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          const Knowledge::SolverFactory& make_solver);

}  // namespace pitlab::internal
