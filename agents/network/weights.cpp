#include <pitlab/agents/network/weights.hpp>
#include <pitlab/core/errors.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

Weights::Weights(std::string game, InputLayout inputs, int hidden, int move_codes)
    : game(std::move(game)), inputs(std::move(inputs)), hidden(hidden), move_codes(move_codes) {
  if (this->inputs.count > kMaxInputs) {
    throw InputError(fmt::format("a network may have {} inputs, and this would have {}", kMaxInputs,
                                 this->inputs.count));
  }
  values.resize(output_bias_offset() + outputs());
}

Weights Weights::untrained(const AnyGame& game, int hidden, std::uint64_t seed) {
  Weights weights(game.text(), Encoding::for_new_network(game), hidden);
  Rng rng(seed);
  const auto randomise = [&](int first_row, int end_row, double mean) {
    for (std::size_t i = weights.offset(first_row); i < weights.offset(end_row); ++i)
      weights.values[i] = static_cast<float>(mean + 0.2 * rng.uniform() - 0.1);
  };
  // Patterns of several cells start at zero, so that one that is seldom seen adds no noise.
  const Encoding encoding(weights.inputs);
  const auto& patterns = encoding.patterns();
  randomise(0, patterns ? patterns->first_input() : weights.bias_row(), /*mean=*/0);
  if (patterns) randomise(patterns->first_single_cell_input(), weights.bias_row(), /*mean=*/0);
  // A positive bias starts each unit inside the clamp, where its gradient is not zero.
  randomise(weights.bias_row(), weights.bias_row() + 1, /*mean=*/0.2);
  return weights;
}

void Weights::set_move_codes(int count) {
  Weights changed(game, inputs, hidden, count);
  const int outputs_kept = std::min(outputs(), changed.outputs());
  std::copy_n(values.data(), offset(output_row(outputs_kept)), changed.values.data());
  std::copy_n(&values[output_bias_offset()], outputs_kept,
              &changed.values[changed.output_bias_offset()]);
  *this = std::move(changed);
}

}  // namespace pitlab::internal
