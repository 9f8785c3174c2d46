#include <pitlab/agents/stock_games.hpp>
#include <pitlab/agents/ugi/ugi_agent.hpp>

namespace pitlab {

Registry stock_registry() {
  Registry registry;
  std::apply([&](auto... game) { (game.add(registry), ...); }, internal::kStockGames);
  registry.add_agent(internal::describe_ugi_agent(), internal::make_ugi_agent);
  return registry;
}

}  // namespace pitlab
