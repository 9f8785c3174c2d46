// Internal. What `"parameters": "all"` stands for.
#pragma once

#include <pitlab/experiments/config/reader.hpp>

namespace pitlab::internal {

// The resolved "parameters" for every option of the agent that bears on strength in the config's
// games. Some may be of no effect, whatever the others' values.
Json all_parameters(const ConfigReader& reader, const Json& agent);

}  // namespace pitlab::internal
