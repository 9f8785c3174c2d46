// Internal. Finds the files that an engine is made of, as far as its settings show them.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal {

// Digests the engine's program, and each file that its command or its options name.
Code engine_code(const Options& options);

}  // namespace pitlab::internal
