// Internal. Chooses a preset for the user, in a starter or on the board.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal {

// The strongest preset of `search` that fits the rule set. Only a stock game is known to have one.
std::optional<std::string> strongest_preset(const Registry& registry, const AnyGame& game,
                                            const std::string& search);

}  // namespace pitlab::internal
