#include <pitlab/agents/network/network.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace pitlab::internal {
namespace {

// Rounds as std::lround does, but without a call for each weight.
std::int32_t quantised(double weight, int bits) {
  return static_cast<std::int32_t>(weight * (1 << bits) + std::copysign(0.5, weight));
}

}  // namespace

Network::Network(std::string_view bytes)
    : bytes_(bytes),
      reference_(reference_to(bytes)),
      weights_(read_safetensors(bytes)),
      encoding_(weights_.inputs),
      rows_in_block_(weights_.rows() + 1),
      rows_(rows_in_block_ * ((weights_.hidden - 1) / UnitBlock::kUnits + 1)) {
  for (int first = 0; first < weights_.hidden; first += UnitBlock::kUnits) {
    UnitBlock* rows = &rows_[first / UnitBlock::kUnits * rows_in_block_ + 1];
    const int units = std::min(weights_.hidden - first, UnitBlock::kUnits);
    for (int row = 0; row < weights_.rows(); ++row) {
      const float* source = &weights_.values[weights_.offset(row) + first];
      for (int unit = 0; unit < units; ++unit)
        rows[row].units[unit] = static_cast<std::int16_t>(quantised(source[unit], kWeightBits));
    }
  }
  for (const float bias : std::span(weights_.values).subspan(weights_.output_bias_offset()))
    output_biases_.push_back(quantised(bias, kWeightBits + kActivationBits));
}

Network::Accumulator::Accumulator(const Network& network)
    : network_(network), blocks_(network.rows_.size() / network.rows_in_block_) {
  for (std::size_t block = 0; block < blocks_.size(); ++block)
    blocks_[block].sums = network.rows_of(block)[network.weights_.bias_row()];
}

std::string Network::reference_to(std::string_view bytes) {
  return "networks/" + digest_of(bytes) + ".safetensors";
}

void Network::check_compatible(const AnyGame& game, std::string_view name) const {
  const InputLayout wanted = Encoding::counterpart(game, weights_.inputs.name);
  // A game-specific layout identifies the game even under another name, as with oware and mancala.
  const bool same_layout =
      weights_.inputs.name == wanted.name && encoding_.source() == Encoding::Source::kOwnInputs;
  if (!same_layout && weights_.game.substr(0, weights_.game.find(':')) != game.name()) {
    throw InputError(
        fmt::format("the network {} is for {}, not {}", name, quote(weights_.game), game.name()));
  }
  if (weights_.inputs.name != wanted.name || weights_.inputs.count != wanted.count) {
    throw InputError(
        fmt::format("the network {}, of {}, does not fit {}. It takes {} inputs of the layout {}, "
                    "and these rules have {} of {}. Another size of board, or range of the state's "
                    "numbers, needs a network trained for it, or an agent without one",
                    name, quote(weights_.game), game.text(), weights_.inputs.count,
                    quote(weights_.inputs.name), wanted.count, quote(wanted.name)));
  }
}

}  // namespace pitlab::internal
