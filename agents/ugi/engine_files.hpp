// Internal. Finds the files that an engine is made of, as far as its settings and scripts show
// them.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal {

// Digests the engine's program, and each file that its command or its options name, directly or
// through scripts.
Code engine_code(const Options& options);

}  // namespace pitlab::internal
