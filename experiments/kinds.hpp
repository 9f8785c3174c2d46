// Internal. The kinds of experiment that pitlab has.
#pragma once

#include <pitlab/experiments/kind.hpp>

namespace pitlab::internal {

// Throws InputError if there is no kind of that name.
const Kind& kind_named(const std::string& name);
ConfigForms config_forms();
// What `pitlab init` can write: each name, with its commented config.
Settings starters();

}  // namespace pitlab::internal
