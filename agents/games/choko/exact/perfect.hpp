// Internal. How `perfect` plays Choko: it hurries a win, delays a loss, and may press in a draw.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::choko {

// Makes the search with which `press` values the drawing moves.
using SearchFactory = std::function<std::unique_ptr<Agent>(const AnyGame&)>;

Description describe_perfect();
// Throws InputError unless the game's tables are small, or all in the cache.
std::unique_ptr<Agent> make_perfect(const AnyGame& game, const Options& options,
                                    const SearchFactory& make_search);

}  // namespace pitlab::internal::choko
