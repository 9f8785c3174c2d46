// The agents that come with pitlab. Registry::add_game adds those that are compiled for each game.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/random/random.hpp>
#include <pitlab/agents/search/alphabeta/settings.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/agents/stock_games.hpp>
#include <pitlab/agents/ugi/engine_files.hpp>
#include <pitlab/agents/ugi/ugi_agent.hpp>

namespace pitlab {

Registry stock_registry() {
  using namespace internal;
  Registry registry;
  std::apply([&](auto... game) { (decltype(game)::add(registry), ...); }, kStockGames);
  registry.add_agent(describe_ugi_agent(), make_ugi_agent);
  registry.set_agent_code(describe_ugi_agent().name, engine_code);
  registry.add_agent({Registry::kPythonAgent,
                      "A Python class, with the options that it declares. Only the Python package "
                      "and its pitlab command can run one.",
                      {Option::unset("class", Option::Kind::kText,
                                     "the class or function to import, as module:Name")}},
                     /*factory=*/nullptr);
  registry.signature_agents() = {RandomAgent::signature(),
                                 AlphaBetaSettings::signature(),
                                 MctsSettings::signature(),
                                 perfect_signature(),
                                 network_signature(),
                                 MctsSettings::rules_signature(),
                                 MctsSettings::solver_signature(),
                                 patterns_signature()};
  registry.mark_as_stock();
  return registry;
}

}  // namespace pitlab
