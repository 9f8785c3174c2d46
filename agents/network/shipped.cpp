// The networks that are compiled into pitlab. configs/train/ has the config that trained each one.
// A released network never changes.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/system/embed.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays)
PITLAB_EMBED(pitlab_choko_network, "networks/choko.safetensors")
PITLAB_EMBED(pitlab_choko_double_network, "networks/choko_double.safetensors")
PITLAB_EMBED(pitlab_kalah_network, "networks/kalah.safetensors")
// NOLINTEND(modernize-avoid-c-arrays)

namespace pitlab::internal {

NetworkPointer shipped_network(std::string_view name) {
  for (const auto& [shipped, bytes] : {std::pair("choko", pitlab_choko_network()),
                                       {"choko_double", pitlab_choko_double_network()},
                                       {"kalah", pitlab_kalah_network()}}) {
    if (name != shipped) continue;
    NetworkPointer network = load_network(bytes, name);
    pin_network(network);
    return network;
  }
  return nullptr;
}

}  // namespace pitlab::internal
