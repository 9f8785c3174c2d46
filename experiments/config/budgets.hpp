// Internal. Reads a config's "budget": one set of limits, or a list at each of which the whole
// experiment is played.
#pragma once

#include <pitlab/experiments/config/reader.hpp>

namespace pitlab::internal {

// Sets ConfigReader::budgets. The resolved config has the key "budget" only if there are several.
void read_budgets(const ConfigForm& form, ConfigReader& reader);

// If the agent sets no budget of its own, gives it each limit that it takes. The limits of several
// budgets go under its key "per_budget".
void apply_budgets(const ConfigReader& reader, const Description& description, Json& agent);

// Throws InputError if no agent takes a list of budgets, which would then only mislabel the games.
void check_budgets(const ConfigForm& form, const ConfigReader& reader, const Config& config);

}  // namespace pitlab::internal
