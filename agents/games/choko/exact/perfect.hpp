// Internal. The agent `perfect` for Choko, which plays from the endgame tables. With the option
// `press`, a shallow search chooses among the drawing moves, to give the opponent chances to err.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::choko {

// Makes the search with which `press` values the drawing moves.
using SearchFactory = std::function<std::unique_ptr<Agent>(const AnyGame&)>;

// Making the agent throws InputError unless the game's tables are small, or all in the cache.
void add_perfect_agent(Registry& registry, const SearchFactory& make_search);

}  // namespace pitlab::internal::choko
