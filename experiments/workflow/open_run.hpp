// Internal. A stored run that is open for reading, with its kind of experiment and its plan.
#pragma once

#include <pitlab/experiments/kinds.hpp>

namespace pitlab::internal {

struct OpenRun {
  OpenRun(const Registry& registry, const std::filesystem::path& folder);

  StoredRun run;
  const Kind* kind;
  std::shared_ptr<const Plan> plan;
};

}  // namespace pitlab::internal
