// Internal. The kinds of experiment that pitlab has.
#pragma once

#include <pitlab/experiments/kind.hpp>

namespace pitlab::internal {

// Throws InputError for any other name.
const Kind& kind_named(const std::string& name);
ConfigForms config_forms();

// A stored run, with what its kind makes of it.
struct OpenRun {
  OpenRun(const Registry& registry, const std::filesystem::path& folder);

  StoredRun run;
  const Kind* kind;
  std::shared_ptr<const Plan> plan;
};

}  // namespace pitlab::internal
