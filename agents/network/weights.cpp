#include <pitlab/agents/network/weights.hpp>
#include <pitlab/core/errors.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

Weights::Weights(std::string game, InputLayout inputs, int hidden)
    : game(std::move(game)), inputs(std::move(inputs)), hidden(hidden) {
  if (this->inputs.count > kMaxInputs) {
    throw InputError(fmt::format("a network may have {} inputs, and this would have {}", kMaxInputs,
                                 this->inputs.count));
  }
  values.resize(output_bias_offset() + 1);
}

Weights Weights::untrained(const AnyGame& game, int hidden, std::uint64_t seed) {
  Weights weights(game.text(), game.input_layout(), hidden);
  if (weights.inputs.count == 0)
    throw InputError(game.name() + " has no `observe`, so a network could see nothing of it");
  Rng rng(seed);
  for (std::size_t i = 0; i < weights.output_offset(); ++i) {
    // A positive bias starts each unit inside the clamp, where its gradient is not zero.
    const double low = i < weights.bias_offset() ? -0.1 : 0.1;
    weights.values[i] = static_cast<float>(0.2 * rng.uniform() + low);
  }
  return weights;
}

}  // namespace pitlab::internal
