// Internal. Finds the settings of a config's agents that would not do what they say: options that
// are inactive, because another switches them off, and networks of other rules.
#pragma once

#include <pitlab/experiments/config/reader.hpp>

#include <set>

namespace pitlab::internal {

// The reader, with only the games that a key of "per_game" stands for.
ConfigReader for_games_named(ConfigReader reader, const std::string& key);

// If the agent's setting of `key` can have no effect under any rule set, however the experiment
// changes the agent, says what the option needs.
std::optional<std::string> why_always_inactive(const ConfigReader& reader, const AgentConfig& agent,
                                               const std::string& key, const AgentChanges& changes);

// `agents` are all that the config's `entry` expands into. Removes each one's inactive options, and
// objects to any that is inactive in them all, unless it is `excused`.
void settle_inactive_options(const ConfigReader& reader, const DocumentNode& entry,
                             const std::set<std::string>& excused, const AgentChanges& changes,
                             std::vector<Json>& agents);

void object_to_unfit_networks(const ConfigReader& reader, const DocumentNode& entry,
                              const std::vector<Json>& agents);

}  // namespace pitlab::internal
