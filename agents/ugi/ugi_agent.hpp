// Internal. The agent `ugi`, which runs an external engine and talks to it in the Universal Game
// Interface (UGI), a variant of chess's UCI. docs/engines.md describes the agent.
#pragma once

#include <pitlab/agents/agent.hpp>

namespace pitlab::internal {

inline constexpr double kDefaultEngineTimeMs = 100;

Description describe_ugi_agent();
// Starts the engine, and throws InputError if it does not answer or lacks an option that is set.
std::unique_ptr<Agent> make_ugi_agent(const AnyGame& game, const Options& options);

}  // namespace pitlab::internal
