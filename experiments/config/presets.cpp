#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/config/presets.hpp>

namespace pitlab::internal {
namespace {

bool network_fits(const Registry& registry, const AnyGame& game, const Spec& agent) {
  const Options options = registry.agent_options(game.name(), agent);
  try {
    return !options.has("network") || registry.network_for(game, options.text("network"));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::optional<std::string> strongest_preset(const Registry& registry, const AnyGame& game,
                                            const std::string& search) {
  if (!registry.is_stock_game(game.name())) return {};
  const std::vector<Option>& options = registry.describe_agent(search, game.name()).options;
  const auto option = std::ranges::find(options, "preset", &Option::name);
  if (option == options.end()) return {};
  // A game's presets follow "none" in order of strength, and a network fits one size of board.
  for (std::size_t i = option->choices.size() - 1; i > 0; --i) {
    if (network_fits(registry, game, {search, {{"preset", option->choices[i]}}}))
      return option->choices[i];
  }
  return {};
}

}  // namespace pitlab::internal
