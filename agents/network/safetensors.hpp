// Internal. Converts weights to and from the safetensors format: a header's length, the header in
// JSON, then the data. Tensors are named and shaped as in PyTorch's Linear layers.
#pragma once

#include <pitlab/agents/network/weights.hpp>

namespace pitlab::internal {

std::string write_safetensors(const Weights& weights);
// Throws an InputError that says what is wrong with the bytes.
Weights read_safetensors(std::string_view bytes);

}  // namespace pitlab::internal
