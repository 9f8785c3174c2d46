// Internal. Reads the networks that a config names, so that it refers to them by content.
#pragma once

#include <pitlab/experiments/config/config.hpp>

#include <filesystem>

namespace pitlab::internal {

// What a resolved config has for this value of the option `network`. Throws InputError.
std::string resolve_network(const Registry& registry, const GameList& games,
                            const std::filesystem::path& folder, const std::string& value);

}  // namespace pitlab::internal
