#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

std::vector<std::string> games_of_agent(const Registry& registry, const std::string& agent) {
  std::vector<std::string> games = registry.game_names();
  std::erase_if(games, [&](const std::string& game) { return !registry.plays(agent, game); });
  return games;
}

void list_everything(const Invocation& call) {
  const Registry& registry = call.registry;
  Table games;
  Table agents;
  Table experiments;
  for (const std::string& game : registry.game_names())
    games.push_back({{"name", game}, {"summary", registry.describe_game(game).summary}});
  for (const std::string& agent : registry.agent_names()) {
    const auto played = games_of_agent(registry, agent);
    if (played.empty()) continue;
    agents.push_back(
        {{"name", agent},
         {"games",
          played == registry.game_names() ? "all" : fmt::to_string(fmt::join(played, " "))},
         {"summary", registry.describe_agent(agent, played[0]).summary}});
  }
  for (const ConfigForm* form : config_forms())
    experiments.push_back({{"name", form->name}, {"summary", form->summary}});
  if (call.arguments.json) {
    return print(json_text({{"games", table_json(games)},
                            {"agents", table_json(agents)},
                            {"experiments", table_json(experiments)}}) +
                 '\n');
  }
  print(fmt::format(
      "Games\n{}\nAgents\n{}\nExperiments\n{}\n`pitlab list NAME` gives one's options.\n",
      plain_text(games), plain_text(agents), plain_text(experiments)));
}

// An agent has a description for each game that it plays. Anything else has one, under no name.
std::map<std::string, Description> descriptions_of(const Registry& registry,
                                                   const std::string& name) {
  std::vector<std::string> names;
  for (const ConfigForm* form : config_forms()) {
    Description keys{names.emplace_back(form->name), form->summary, {}};
    for (const ConfigForm::Key& key : form->all_keys()) keys.options.push_back(key.option);
    if (form->name == name) return {{"", keys}};
  }
  std::map<std::string, Description> found;
  for (const std::string& game : registry.game_names()) {
    if (game == name) return {{"", registry.describe_game(game)}};
    if (registry.plays(name, game)) found[game] = registry.describe_agent(name, game);
    names.push_back(game);
  }
  if (!found.empty()) return found;
  for (const std::string& agent : registry.agent_names()) names.push_back(agent);
  throw InputError(unknown_name("name", name, names));
}

}  // namespace

void list_command(const Invocation& call) {
  if (call.arguments.name.empty()) return list_everything(call);
  const auto descriptions = descriptions_of(call.registry, Spec::parse(call.arguments.name).name);
  std::vector<std::pair<Option, std::vector<std::string>>> options;
  for (const auto& [game, description] : descriptions) {
    for (const Option& option : description.options) {
      const auto same = std::find_if(options.begin(), options.end(), [&](const auto& known) {
        return known.first.name == option.name && known.first.help == option.help;
      });
      (same != options.end() ? *same : options.emplace_back(option, std::vector<std::string>()))
          .second.push_back(game);
    }
  }
  const Description& first = descriptions.begin()->second;
  Json json{{"name", first.name}, {"summary", first.summary}, {"options", Json::array()}};
  std::string text = fmt::format("{}: {}\n", first.name, first.summary);
  for (const auto& [option, games] : options) {
    const bool general = games.size() == descriptions.size();
    const bool has_default = !option.default_value.empty();
    json["options"].push_back(
        {{"name", option.name},
         {"default", has_default ? typed_value(option, option.default_value) : Json()},
         {"range", option.range()},
         {"help", option.help},
         {"games", general ? Json() : Json(games)}});
    text += fmt::format("\n  {}{}: {}{}\n      {}", option.name,
                        has_default ? " = " + option.default_value : "", option.range(),
                        general ? "" : " (" + fmt::to_string(fmt::join(games, ", ")) + ")",
                        option.help);
  }
  print((call.arguments.json ? json_text(json) : text) + '\n');
}

}  // namespace pitlab::internal
