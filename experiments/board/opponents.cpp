#include <pitlab/agents/search/threads.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/board/opponents.hpp>

namespace pitlab::internal::board {
namespace {

std::map<std::string, std::vector<Spec>> levels_by_agent(const Registry& registry,
                                                         const std::string& game) {
  std::map<std::string, std::vector<Spec>> agents{{"random", {{"random", {}}}}};
  const auto add_levels = [&](const std::string& agent, const std::string& option,
                              std::initializer_list<const char*> values, const Spec& base) {
    for (const char* value : values) agents[agent].emplace_back(base).set(option, value);
  };
  if (registry.plays("alphabeta", game))
    add_levels("alphabeta", "depth", {"1", "2", "4"}, {"alphabeta", {}});
  add_levels("mcts", "iterations", {"10", "100", "1000"}, {"mcts", {}});
  for (const char* search : {"alphabeta", "mcts"}) {
    if (registry.plays(search, game))
      add_levels(search, "time_ms", {"50", "1000"},
                 strongest_without_tables(registry, game, search));
  }
  if (registry.plays("perfect", game))
    add_levels("perfect", "error_rate", {"0.5", "0.25", "0.1", "0.03", "0"}, {"perfect", {}});
  return agents;
}

}  // namespace

Spec strongest_without_tables(const Registry& registry, const std::string& game,
                              const std::string& search) {
  Spec spec{search, {}};
  if (!registry.is_stock_game(game)) return spec;
  for (const Option& option : registry.describe_agent(search, game).options) {
    // A game's presets are added in order of strength.
    if (option.name == "preset")
      spec.settings.emplace(spec.settings.begin(), option.name, option.choices.back());
    if (option.name == kEndgameTablesOption) spec.set(option.name, "0");
  }
  return spec;
}

Spec on_all_cores(Spec search) {
  constexpr int kMaxThreads = 8;
  search.set(kThreadsOption, std::to_string(std::min(thread_count(), kMaxThreads)));
  return search;
}

Json opponents_json(const Registry& registry, const std::string& game) {
  Json opponents;
  for (const auto& [agent, levels] : levels_by_agent(registry, game)) {
    for (const Spec& level : levels) opponents[agent].push_back(level.text());
  }
  return opponents;
}

Spec requested_opponent(const Registry& registry, const std::string& game, const Request& request) {
  std::vector<std::string> names;
  for (const auto& [agent, levels] : levels_by_agent(registry, game)) {
    if (agent == request.text("opponent"))
      return levels[request.integer("level", 1, 1, static_cast<double>(levels.size())) - 1];
    names.push_back(agent);
  }
  throw InputError(unknown_name("opponent", request.text("opponent"), names));
}

}  // namespace pitlab::internal::board
