// Internal. A network's file, with tensors named and shaped as PyTorch's layers have them.
#pragma once

#include <pitlab/agents/network/weights.hpp>

namespace pitlab::internal {

std::string write_safetensors(const Weights& weights);
// Throws InputError, saying what is wrong.
Weights read_safetensors(std::string_view bytes);

}  // namespace pitlab::internal
