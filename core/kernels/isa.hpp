// Internal. Selects the instruction set (ISA) for SIMD code: the widest that the processor has,
// unless the environment variable PITLAB_ISA names another.
#pragma once

#include <string>
#include <vector>

namespace pitlab::internal {

// The supported ones of "avx512", "avx2" and "neon", widest first, followed by "scalar".
const std::vector<std::string>& available_isas();
const std::string& current_isa();
// Throws InputError for an unavailable name. Must not be called while batch playouts are running.
void use_isa(const std::string& name);

}  // namespace pitlab::internal
