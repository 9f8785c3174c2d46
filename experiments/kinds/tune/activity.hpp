// Internal. A tuned parameter is "active" in a trial if the options that it depends on let it have
// an effect there.
#pragma once

#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/kinds/tune/parameter.hpp>

namespace pitlab::internal {

// The values that the tune may give to each option, as far as they can switch others on or off.
AgentChanges changes_by(const std::vector<Parameter>& parameters, const Description& agent);

// The requirements of each parameter that the agent's fixed options do not meet already. A resolved
// config holds them as "parameter_needs", so that a report needs none of the agent's code.
Json parameter_needs(const Registry& registry, const AnyGame& game, Spec agent,
                     const std::vector<Parameter>& parameters);
// Keeps only those of the `needs` that the `others`, of another rule set, have too.
void keep_shared_needs(Json& needs, const Json& others);
// Gives each parameter its needs, from what parameter_needs returned.
void attach_needs(const Json& needs, std::vector<Parameter>& parameters);

}  // namespace pitlab::internal
