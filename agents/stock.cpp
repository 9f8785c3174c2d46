#include <pitlab/agents/stock_games.hpp>
#include <pitlab/agents/ugi/ugi_agent.hpp>

namespace pitlab {

Registry stock_registry() {
  Registry registry;
  std::apply([&](auto... game) { (game.add(registry), ...); }, internal::kStockGames);
  registry.add_agent(internal::describe_ugi_agent(), internal::make_ugi_agent);
  registry.add_agent({Registry::kPythonAgent,
                      "A Python class, with the options that it declares. Only the Python package "
                      "and its pitlab command can run one.",
                      {Option::unset("class", Option::Kind::kText, "module:Name; it is imported")}},
                     nullptr);
  registry.mark_newer_agent(Registry::kPythonAgent);
  return registry;
}

}  // namespace pitlab
