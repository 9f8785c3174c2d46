// The networks that are compiled into pitlab. configs/train/ has the config that trained each one.
// A released network never changes.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/system/embed.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays)
PITLAB_EMBED(pitlab_choko_network, "networks/choko.safetensors")
PITLAB_EMBED(pitlab_choko_double_network, "networks/choko_double.safetensors")
PITLAB_EMBED(pitlab_kalah_network, "networks/kalah.safetensors")
PITLAB_EMBED(pitlab_choko_3_network, "networks/choko_3.safetensors")
PITLAB_EMBED(pitlab_choko_double_3_network, "networks/choko_double_3.safetensors")
PITLAB_EMBED(pitlab_kalah_3_network, "networks/kalah_3.safetensors")
PITLAB_EMBED(pitlab_connect_four_3_network, "networks/connect_four_3.safetensors")
PITLAB_EMBED(pitlab_othello_3_network, "networks/othello_3.safetensors")
PITLAB_EMBED(pitlab_breakthrough_3_network, "networks/breakthrough_3.safetensors")
PITLAB_EMBED(pitlab_hex_3_network, "networks/hex_3.safetensors")
// NOLINTEND(modernize-avoid-c-arrays)

namespace pitlab::internal {
namespace {

std::vector<std::pair<std::string_view, std::string_view>> bytes_by_name() {
  return {{"choko", pitlab_choko_network()},
          {"choko_double", pitlab_choko_double_network()},
          {"kalah", pitlab_kalah_network()},
          {"choko_3", pitlab_choko_3_network()},
          {"choko_double_3", pitlab_choko_double_3_network()},
          {"kalah_3", pitlab_kalah_3_network()},
          {"connect_four_3", pitlab_connect_four_3_network()},
          {"othello_3", pitlab_othello_3_network()},
          {"breakthrough_3", pitlab_breakthrough_3_network()},
          {"hex_3", pitlab_hex_3_network()}};
}

}  // namespace

std::vector<std::string_view> shipped_network_names() {
  std::vector<std::string_view> names;
  for (const auto& [name, bytes] : bytes_by_name()) names.push_back(name);
  return names;
}

NetworkPointer shipped_network(std::string_view name) {
  for (const auto& [shipped, bytes] : bytes_by_name()) {
    if (name != shipped) continue;
    NetworkPointer network = load_network(bytes, name);
    pin_network(network);
    return network;
  }
  return nullptr;
}

}  // namespace pitlab::internal
