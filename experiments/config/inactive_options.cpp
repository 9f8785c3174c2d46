#include <pitlab/experiments/config/inactive_options.hpp>
#include <pitlab/experiments/json/json.hpp>

namespace pitlab::internal {
namespace {

// Whether `option` depends on the option `name`. A network and a preset bring defaults for others.
bool may_depend_on(const Option& option, const std::string& name) {
  return name == "network" || name == "preset" ||
         std::ranges::any_of(option.requirements, [&](const Requirement& any_of) {
           return std::ranges::count(any_of, name, &Condition::option) > 0;
         });
}

// The agent as it is, and with each combination of the changes that bear on `option`.
std::vector<Spec> versions_of(const Spec& agent, const Option& option,
                              const AgentChanges& changes) {
  std::vector<Spec> versions{agent};
  for (const auto& [name, values] : changes.values) {
    if (name == option.name || !may_depend_on(option, name)) continue;
    for (const Spec& base : std::vector(versions)) {
      for (const std::string& value : values) versions.emplace_back(base).set(name, value);
    }
  }
  return versions;
}

// Removes the agent's inactive options, and returns what each of them needs.
std::map<std::string, std::string> remove_inactive(const ConfigReader& reader,
                                                   const AgentChanges& changes, Json& agent) {
  std::map<std::string, std::string> reasons;
  const AgentConfig config = agent_config(agent);
  for (const auto& setting : config.spec.settings) {
    const auto reason = why_always_inactive(reader, config, setting.first, changes);
    if (!reason) continue;
    reasons[setting.first] = *reason;
    agent.erase(setting.first);
  }
  // An option may have been active only because of one that is now gone.
  if (!reasons.empty()) reasons.merge(remove_inactive(reader, changes, agent));
  return reasons;
}

// Those of an agent's file are left alone, since its user may not have written them.
void refuse_inactive_per_game(const ConfigReader& reader, const DocumentNode& entry,
                              const AgentChanges& changes, const Json& agent) {
  const auto node = entry.find(kPerGameKey);
  if (!node) return;
  AgentConfig config = agent_config(agent);
  for (const DocumentNode& game : node->members()) {
    for (const auto& setting : config.per_game[game.key()]) {
      if (const auto reason = why_always_inactive(for_games_named(reader, game.key()), config,
                                                  setting.first, changes))
        game.fail(*reason);
    }
  }
}

}  // namespace

ConfigReader for_games_named(ConfigReader reader, const std::string& key) {
  std::erase_if(reader.games, [&](const auto& game) {
    return !names_rule_set(key, game->text(), reader.name_of(*game));
  });
  return reader;
}

std::optional<std::string> why_always_inactive(const ConfigReader& reader, const AgentConfig& agent,
                                               const std::string& key,
                                               const AgentChanges& changes) {
  std::optional<std::string> reason;
  for (const auto& game : reader.games) {
    const Spec spec = agent.spec_in(game->text(), reader.name_of(*game));
    const Option& option =
        *find_option(reader.registry.describe_agent(spec, game->name()), key).first;
    for (const Spec& version : versions_of(spec, option, changes)) {
      const auto found = reader.registry.why_inactive(*game, version, key);
      if (!found) return {};
      if (!reason) reason = found;
    }
  }
  return reason;
}

void settle_inactive_options(const ConfigReader& reader, const DocumentNode& entry,
                             const std::set<std::string>& excused, const AgentChanges& changes,
                             std::vector<Json>& agents) {
  std::vector<std::map<std::string, std::string>> reasons;
  reasons.reserve(agents.size());
  for (Json& agent : agents) reasons.push_back(remove_inactive(reader, changes, agent));
  const auto is_active_somewhere = [&](const std::string& key) {
    // A list may hold a value that asks for nothing, which stays although it has no effect.
    return std::ranges::any_of(agents, [&](const Json& agent) {
      if (!agent.contains(key)) return false;
      return std::ranges::any_of(reader.games, [&](const auto& game) {
        const Spec spec = reader.spec_in(*game, agent);
        const Option& option =
            *find_option(reader.registry.describe_agent(spec, game->name()), key).first;
        return reader.registry.options_in_effect(*game, spec).unmet_requirement(option) == nullptr;
      });
    });
  };
  for (std::size_t i = 0; i < agents.size(); ++i) {
    for (const auto& [key, reason] : reasons[i]) {
      if (excused.contains(key) || is_active_somewhere(key)) continue;
      reader.objections.push_back({agents[i]["name"], key, /*rule_set=*/"",
                                   entry.find(key).value_or(entry).location() + ": " + reason});
    }
    refuse_inactive_per_game(reader, entry, changes, agents[i]);
  }
}

void object_to_unfit_networks(const ConfigReader& reader, const DocumentNode& entry,
                              const std::vector<Json>& agents) {
  for (const Json& agent : agents) {
    for (const auto& game : reader.games) {
      if (const auto reason =
              reader.registry.why_network_unfit(*game, reader.spec_in(*game, agent)))
        reader.objections.push_back(
            {agent["name"], "network", game->text(), entry.location() + ": " + *reason});
    }
  }
}

}  // namespace pitlab::internal
