// Internal. How `perfect` plays Choko: it hurries a win, delays a loss, and may press in a draw.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::choko {

// Gives a search of so many plies.
using SearchFactory = std::function<std::unique_ptr<Agent>(const AnyGame&, int depth)>;

Description describe_perfect();
// Throws InputError unless the game's tables are small, or all in the cache.
std::unique_ptr<Agent> make_perfect(const AnyGame& game, const Options& options,
                                    const SearchFactory& make_search);

}  // namespace pitlab::internal::choko
