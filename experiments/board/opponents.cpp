#include <pitlab/agents/search/threads.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/board/opponents.hpp>
#include <pitlab/experiments/config/presets.hpp>

namespace pitlab::internal::board {
namespace {

// By agent, the setting of each level. A level that is timed also gets the strongest preset.
std::map<std::string, std::vector<std::string>> levels_by_agent(const Registry& registry,
                                                                const std::string& game) {
  std::map<std::string, std::vector<std::string>> agents{
      {"alphabeta", {"depth=1", "depth=2", "depth=4", "time_ms=50", "time_ms=1000"}},
      {"mcts",
       {"iterations=10", "iterations=100", "iterations=1000", "time_ms=50", "time_ms=1000"}},
      {"perfect",
       {"error_rate=0.5", "error_rate=0.25", "error_rate=0.1", "error_rate=0.03", "error_rate=0"}},
      {"random", {""}}};
  std::erase_if(agents, [&](const auto& agent) { return !registry.plays(agent.first, game); });
  return agents;
}

}  // namespace

Spec strongest_without_tables(const Registry& registry, const AnyGame& game,
                              const std::string& search) {
  const auto preset = strongest_preset(registry, game, search);
  if (!preset) return {search, {}};
  Spec spec{search, {{"preset", *preset}}};
  if (registry.agent_options(game.name(), spec).has(kEndgameTablesOption))
    spec.set(kEndgameTablesOption, "0");
  return spec;
}

Spec on_all_cores(Spec search) {
  constexpr int kMaxThreads = 8;
  search.set(kThreadsOption, std::to_string(std::min(thread_count(), kMaxThreads)));
  return search;
}

Json opponents_json(const Registry& registry, const std::string& game) {
  return levels_by_agent(registry, game);
}

Spec requested_opponent(const Registry& registry, const AnyGame& game, const Request& request) {
  std::vector<std::string> names;
  for (const auto& [agent, levels] : levels_by_agent(registry, game.name())) {
    names.push_back(agent);
    if (agent != request.text("opponent")) continue;
    const std::string& setting =
        levels[request.integer("level", 1, 1, static_cast<double>(levels.size())) - 1];
    if (setting.empty()) return {agent, {}};
    const auto [option, value] = Spec::parse(fmt::format("{}:{}", agent, setting)).settings[0];
    Spec spec =
        option == "time_ms" ? strongest_without_tables(registry, game, agent) : Spec{agent, {}};
    spec.set(option, value);
    return spec;
  }
  throw InputError(unknown_name("opponent", request.text("opponent"), names));
}

}  // namespace pitlab::internal::board
