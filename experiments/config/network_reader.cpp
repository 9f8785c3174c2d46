#include <pitlab/agents/network/library.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/config/network_reader.hpp>
#include <pitlab/experiments/config/text_file.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::string resolve_network(const Registry& registry, const GameList& games,
                            const std::filesystem::path& folder, const std::string& value) {
  if (is_known_network(value)) {
    for (const auto& game : games) static_cast<void>(registry.network_for(*game, value));
    return lower(value);
  }
  const std::filesystem::path path = read_path(folder, value);
  const NetworkPointer network = read_network(path);
  for (const auto& game : games) network->check_fits(*game, path.string());
  if (std::ranges::count(games, network->weights().game, &AnyGame::text) == 0) {
    log_warning(fmt::format("the network {} was trained on other rules, {}", path.string(),
                            quote(network->weights().game)));
  }
  keep_network(network);
  return network->reference();
}

}  // namespace pitlab::internal
