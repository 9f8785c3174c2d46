// Internal. Which instruction set the vector code uses: the widest that the processor has, unless
// the environment variable PITLAB_ISA names another.
#pragma once

#include <string>
#include <vector>

namespace pitlab::internal {

// Some of "avx512", "avx2" and "neon", widest first, then "scalar".
const std::vector<std::string>& available_isas();
const std::string& current_isa();
// Not while batches are being played.
void use_isa(const std::string& name);

}  // namespace pitlab::internal
