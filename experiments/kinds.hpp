// Internal. The kinds of experiment that pitlab has.
#pragma once

#include <pitlab/experiments/kind.hpp>

namespace pitlab::internal {

// Throws InputError if there is no kind of that name.
const Kind& kind_named(const std::string& name);
ConfigForms config_forms();
// What `pitlab init` can write.
std::vector<Starter> starters();

}  // namespace pitlab::internal
