#include <pitlab/agents/network/network.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace pitlab::internal {

Network::Network(std::string_view bytes)
    : bytes_(bytes),
      weights_(read_safetensors(bytes)),
      bias_(std::lround(std::ldexp(weights_.values.back(), kWeightBits + kActivationBits))) {
  const int rows_in_block = weights_.inputs.count + kFirstInputRow;
  rows_.resize(rows_in_block * ((weights_.hidden - 1) / UnitBlock::kUnits + 1));
  for (int row = 0; row < rows_in_block; ++row) {
    std::size_t source = row == kOutputRow ? weights_.output_offset() : weights_.bias_offset();
    if (row >= kFirstInputRow) source = weights_.input_offset(row - kFirstInputRow);
    for (int unit = 0; unit < weights_.hidden; ++unit) {
      rows_[unit / UnitBlock::kUnits * rows_in_block + row].units[unit % UnitBlock::kUnits] =
          static_cast<std::int16_t>(
              std::lround(weights_.values[source + unit] * (1 << kWeightBits)));
    }
  }
}

std::string Network::reference_to(std::string_view bytes) {
  return "networks/" + digest_of(bytes) + ".safetensors";
}

void Network::check_compatible(const AnyGame& game, std::string_view name) const {
  const InputLayout wanted = game.input_layout();
  // A game-specific layout identifies the game even under another name, as with oware and mancala.
  const bool same_layout = weights_.inputs.name == wanted.name && wanted.name != kObservationLayout;
  if (!same_layout && weights_.game.substr(0, weights_.game.find(':')) != game.name()) {
    throw InputError(
        fmt::format("the network {} is for {}, not {}", name, quote(weights_.game), game.name()));
  }
  if (weights_.inputs.name != wanted.name || weights_.inputs.count != wanted.count) {
    throw InputError(fmt::format("the network {} takes {} inputs of the layout {}; {} has {} of {}",
                                 name, weights_.inputs.count, quote(weights_.inputs.name),
                                 game.text(), wanted.count, quote(wanted.name)));
  }
}

}  // namespace pitlab::internal
