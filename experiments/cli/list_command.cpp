// `pitlab list`: lists the games, agents and kinds of experiment, or the options of one of them.
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/kinds.hpp>

#include <algorithm>
#include <set>

namespace pitlab::internal {
namespace {

std::vector<std::string> games_played_by(const Registry& registry, const std::string& agent) {
  std::vector<std::string> games = registry.game_names();
  std::erase_if(games, [&](const std::string& game) { return !registry.plays(agent, game); });
  return games;
}

void list_everything(const CommandContext& context) {
  const Registry& registry = context.registry;
  Table games;
  Table agents;
  Table experiments;
  for (const std::string& game : registry.game_names())
    games.push_back({{"name", game}, {"summary", registry.describe_game(game).summary}});
  for (const std::string& agent : registry.agent_names()) {
    const auto played = games_played_by(registry, agent);
    if (played.empty()) continue;
    agents.push_back(
        {{"name", agent},
         {"games",
          played == registry.game_names() ? "all" : fmt::to_string(fmt::join(played, " "))},
         {"summary", registry.describe_agent(agent, played[0]).summary}});
  }
  for (const ConfigForm* form : config_forms())
    experiments.push_back({{"name", form->name}, {"summary", form->summary}});
  if (context.arguments.json) {
    return print_json({{"games", table_json(games)},
                       {"agents", table_json(agents)},
                       {"experiments", table_json(experiments)}});
  }
  print(fmt::format(
      "Games\n{}\nAgents\n{}\nExperiments\n{}\n`pitlab list NAME` gives one's options.\n",
      plain_text(games), plain_text(agents), plain_text(experiments)));
}

// Describes an agent once for each game that it plays, keyed by game. A game or a kind of
// experiment has a single description, whose key is empty.
std::map<std::string, Description> find_descriptions(const Registry& registry,
                                                     const std::string& name) {
  std::vector<std::string> names;
  for (const ConfigForm* form : config_forms()) {
    names.push_back(form->name);
    if (form->name == name) return {{"", form->describe()}};
  }
  std::map<std::string, Description> found;
  for (const std::string& game : registry.game_names()) {
    if (game == name) return {{"", registry.describe_game(game)}};
    if (registry.plays(name, game)) found[game] = registry.describe_agent(name, game);
    names.push_back(game);
  }
  for (const Description& rule : registry.search_rules_named(name)) {
    const auto [known, is_new] = found.emplace("", rule);
    std::vector<Option>& options = known->second.options;
    if (!is_new) options.insert(options.end(), rule.options.begin(), rule.options.end());
  }
  if (!found.empty()) return found;
  for (const std::string& agent : registry.agent_names()) names.push_back(agent);
  throw InputError(unknown_name("name", name, names));
}

// Each distinct option, with the games in which it exists. Those of every game come first.
std::vector<std::pair<Option, std::vector<std::string>>> distinct_options(
    const std::map<std::string, Description>& descriptions) {
  std::vector<std::pair<Option, std::vector<std::string>>> options;
  for (const auto& [game, description] : descriptions) {
    for (const Option& option : description.options) {
      auto same = std::ranges::find_if(options, [&](const auto& known) {
        return known.first.name == option.name && known.first.help == option.help &&
               known.first.range() == option.range();
      });
      if (same == options.end()) same = options.insert(same, {option, {}});
      same->second.push_back(game);
    }
  }
  std::stable_partition(options.begin(), options.end(), [&](const auto& entry) {
    return entry.second.size() == descriptions.size();
  });
  return options;
}

void keep_only_game(std::map<std::string, Description>& descriptions, const std::string& game) {
  const auto& [key, first] = *descriptions.begin();
  if (key.empty()) throw InputError(first.name + " is not an agent, so leave out --game");
  if (!descriptions.contains(game)) throw InputError(first.name + " does not play " + game);
  std::erase_if(descriptions, [&](const auto& entry) { return entry.first != game; });
}

void list_options(const std::map<std::string, Description>& descriptions, bool as_json) {
  const Description& first = descriptions.begin()->second;
  const bool is_config = std::ranges::count(config_forms(), first.name, &ConfigForm::name) > 0;
  Json json{{"name", first.name}, {"summary", first.summary}, {"options", Json::array()}};
  std::string text = fmt::format("{}: {}\n", first.name, first.summary);
  std::set<std::string> left_out;
  for (const auto& [option, games] : distinct_options(descriptions)) {
    const bool in_all_games = games.size() == descriptions.size();
    const bool has_default = !option.default_value.empty();
    const std::string needs = requirements_text(descriptions.at(games[0]), option);
    // The help of a config's structured key says what it takes.
    const bool is_structure = is_config && option.kind == Option::Kind::kGroup;
    const std::string range = is_structure ? "" : option.range();
    json["options"].push_back(
        {{"name", option.name},
         {"default", has_default ? typed_value(option, option.default_value) : Json()},
         {"range", range},
         {"help", option.help},
         {"needs", needs.empty() ? Json() : Json(needs)},
         {"games", in_all_games ? Json() : Json(games)}});
    // The options of every game would fill several screens.
    if (!in_all_games) {
      left_out.insert(option.name.starts_with("weight_") ? "weight_*" : option.name);
      continue;
    }
    text += fmt::format("\n  {}{}{}", option.name, has_default ? " = " + option.default_value : "",
                        is_structure ? "" : ": " + range);
    if (!option.help.empty()) text += "\n      " + option.help;
    if (!needs.empty()) text += "\n      needs " + needs;
    if (!option.alias.empty()) text += "\n      also called " + option.alias;
  }
  if (!left_out.empty()) {
    text += fmt::format(
        "\n\nThese options depend on the game: {}.\n"
        "`pitlab list {} --game GAME` gives them too.",
        fmt::join(left_out, ", "), first.name);
  }
  print((as_json ? json_text(json) : text) + '\n');
}

}  // namespace

void list_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  if (arguments.name.empty()) {
    if (!arguments.game.empty()) throw InputError("name an agent, as in: list mcts --game hex");
    return list_everything(context);
  }
  auto descriptions = find_descriptions(context.registry, Spec::parse(arguments.name).name);
  if (!arguments.game.empty()) keep_only_game(descriptions, context.load_game()->name());
  list_options(descriptions, arguments.json);
}

}  // namespace pitlab::internal
