// Internal. What `"parameters": "all"` stands for.
#pragma once

#include <pitlab/experiments/config/reader.hpp>

namespace pitlab::internal {

// Whether the resolved agent sets the option for some game, which keeps it from being tuned.
bool is_set_per_game(const Json& agent, const std::string& option);

// The resolved "parameters" for every option of the agent that bears on strength in the config's
// games. Some may be of no effect, whatever the others' values.
Json all_parameters(const ConfigReader& reader, const Json& agent);

}  // namespace pitlab::internal
