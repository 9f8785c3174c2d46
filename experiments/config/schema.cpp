// Builds the JSON Schema that editors use for completion, from the declarations of options and
// keys. The schema describes only canonical spellings, although the config reader accepts others.
#include <pitlab/experiments/config/form.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

Json option_schema(const Option& option) {
  // The JSON types, in the order of Option::Kind.
  constexpr std::array<const char*, 7> kTypes{"boolean", "integer", "number", "string",
                                              "string",  "array",   "object"};
  Json schema{{"description", option.help},
              {"type", kTypes.at(static_cast<std::size_t>(option.kind))}};
  if (!option.default_value.empty()) schema["default"] = typed_value(option, option.default_value);
  if (option.kind == Option::Kind::kChoice) schema["enum"] = option.choices;
  if (option.kind == Option::Kind::kInteger || option.kind == Option::Kind::kReal) {
    schema["minimum"] = typed_value(option, number_text(option.min));
    schema["maximum"] = typed_value(option, number_text(option.max));
  }
  return schema;
}

// The schema of an object that has no keys but `properties`.
Json closed_object(const Json& properties, const std::vector<std::string>& required = {}) {
  return {{"type", "object"},
          {"properties", properties},
          {"required", required},
          {"additionalProperties", false}};
}

Json reference(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}, {"minItems", 1}}; }
Json any_of(const std::vector<Json>& schemas) { return {{"anyOf", schemas}}; }

// A game's or an agent's option also takes a list of its values.
Json listable_schema(const Description& owner, const Option& option) {
  Json schema = option_schema(option);
  if (const std::string needs = requirements_text(owner, option); !needs.empty())
    schema["description"] = fmt::format("{}. Needs {}.", option.help, needs);
  if (option.kind == Option::Kind::kList || option.kind == Option::Kind::kGroup) return schema;
  Json value = schema;
  value.erase("description");
  value.erase("default");
  schema["type"] = Json::array({value["type"], "array"});
  schema["items"] = value;
  if (!option.python_function.empty()) {
    value.erase("enum");
    value["anyOf"] = {{{"enum", option.choices}}, {{"pattern", "\\.py$"}}};
    schema["items"] = value;
  }
  if (schema.erase("enum") > 0) schema["anyOf"] = {value, {{"type", "array"}}};
  return schema;
}

Json properties_of(const Description& description) {
  Json properties;
  for (const Option& option : description.options) properties[option.name] = option_schema(option);
  return properties;
}

Json label_schema() {
  return {{"description", "its label in tables"}, {"type", "string"}, {"pattern", "^[^=+@-]"}};
}

Json name_pattern(const std::string& name) {
  return {{"type", "string"}, {"pattern", "^" + name + "(:.*)?$"}};
}

// The schema of a game or an agent, written either as an object or as "name:key=value".
Json spec_schema(const std::map<std::string, Json>& properties_by_name) {
  std::vector<std::string> names;
  std::vector<Json> choices;
  for (auto [name, properties] : properties_by_name) {
    names.push_back(name);
    properties["type"] = name_pattern(name);
    properties["type"]["default"] = name;
    choices.push_back(closed_object(properties, {"type"}));
  }
  choices.push_back(name_pattern(fmt::format("({})", fmt::join(names, "|"))));
  choices.back()["examples"] = names;
  return any_of(choices);
}

// Allows {"file": PATH} as an agent, and any option for a Python agent, which declares its own.
void allow_python_and_file_agents(Json& choices) {
  for (Json& choice : choices) {
    if (choice.contains("properties") &&
        choice["properties"]["type"]["default"] == Registry::kPythonAgent)
      choice["additionalProperties"] = true;
  }
  // A search with a rule in Python has that rule's options too.
  for (const char* option : kPythonRuleOptions) {
    const Json file{{"type", "string"}, {"pattern", "\\.py$"}};
    const Json files = any_of({file, {{"type", "array"}, {"contains", file}}});
    choices.push_back(
        {{"type", "object"}, {"properties", {{option, files}}}, {"required", {"type", option}}});
  }
  choices.push_back({{"type", "object"},
                     {"required", {"file"}},
                     {"properties",
                      {{"file", {{"description", "an agent that a run wrote"}, {"type", "string"}}},
                       {"type", false}}}});
}

// If an agent's option differs between games, the definition "agent" gives only its type, and each
// definition "agent_in_GAME" gives the rest.
void define_agents(const Registry& registry, Json& definitions) {
  // The schema of each option, by agent, then option, then game.
  std::map<std::string, std::map<std::string, std::map<std::string, Json>>> option_schemas;
  Json budget = Json::object();
  for (const std::string& game : registry.game_names()) {
    definitions["agent_in_" + game]["allOf"].push_back(true);  // An allOf may not be empty.
    for (const std::string& agent : registry.agent_names()) {
      if (!registry.plays(agent, game)) continue;
      option_schemas[agent]["name"][game] = label_schema();
      option_schemas[agent][kPerGameKey][game] = {
          {"description", "options for some games only, by a game's type or name"},
          {"type", "object"},
          {"additionalProperties", {{"type", "object"}}}};
      option_schemas[agent][kPerBudgetKey][game] = {{"type", "object"}};
      for (const Option& option : registry.describe_agent(agent, game).options) {
        option_schemas[agent][option.name][game] =
            listable_schema(registry.describe_agent(agent, game), option);
        if (option.is_budget) budget[option.name] = listable_schema({}, option);
      }
    }
  }
  std::map<std::string, Json> agents;
  for (const auto& [agent, options] : option_schemas) {
    std::map<std::string, Json> per_game;
    for (const auto& [option, schemas] : options) {
      const Json& first = schemas.begin()->second;
      const bool alike =
          std::ranges::all_of(schemas, [&](const auto& s) { return s.second == first; });
      agents[agent][option] = alike ? first : Json{{"type", first["type"]}};
      if (alike) continue;
      for (const auto& [game, schema] : schemas) per_game[game][option] = schema;
    }
    for (const auto& [game, properties] : per_game) {
      definitions["agent_in_" + game]["allOf"].push_back(
          {{"if", {{"properties", {{"type", name_pattern(agent)}}}, {"required", {"type"}}}},
           {"then", {{"properties", properties}}}});
    }
  }
  definitions["agent"] = spec_schema(agents);
  allow_python_and_file_agents(definitions["agent"]["anyOf"]);
  definitions["budget"] = any_of({closed_object(budget), list_of(closed_object(budget))});
}

// The definition "has_GAME" matches a config's "game" if any of its rule sets is of that game.
Json definitions_of(const Registry& registry) {
  std::map<std::string, Json> games;
  Json definitions;
  for (const std::string& game : registry.game_names()) {
    games[game]["name"] = label_schema();
    for (const Option& option : registry.describe_game(game).options) {
      games[game][option.name] = listable_schema(registry.describe_game(game), option);
      if (!option.alias.empty()) games[game][option.alias] = games[game][option.name];
    }
    definitions["has_" + game] =
        any_of({name_pattern(game),
                {{"type", "object"}, {"properties", {{"type", name_pattern(game)}}}},
                {{"type", "array"}, {"contains", reference("has_" + game)}}});
  }
  definitions["game"] = any_of({reference("rule_set"), list_of(reference("rule_set"))});
  definitions["rule_set"] = spec_schema(games);
  // Only its file knows the options of a Python game.
  const Json python_game{{"type", "string"}, {"pattern", "^[^:]*\\.py(:.*)?$"}};
  definitions["rule_set"]["anyOf"].push_back(python_game);
  definitions["rule_set"]["anyOf"].push_back(
      {{"type", "object"}, {"properties", {{"type", python_game}}}, {"required", {"type"}}});
  define_agents(registry, definitions);
  definitions["clock"] = closed_object(properties_of(clock_options()), {"time_ms"});
  return definitions;
}

// Refers a part's agents to `definition`. A part without agents gets `true`, which allows anything.
Json agents_schema(const ConfigForm::Part& part, const std::string& definition) {
  using Holds = ConfigForm::Part::Holds;
  if (part.holds == Holds::kOther) return true;
  return part.holds == Holds::kAgent ? reference(definition) : list_of(reference(definition));
}

Json experiment_schema(const Registry& registry, const ConfigForm& form) {
  const Json text{{"type", "string"}};
  Json openings = properties_of(form.opening_options());
  openings.update({{"file", text}, {"list", list_of(text)}});
  Json properties{{"experiment", {{"const", form.name}, {"description", form.summary}}},
                  {"game", reference("game")},
                  {"openings", closed_object(openings)},
                  {"clock", reference("clock")},
                  {"game_names", {{"type", "object"}, {"additionalProperties", text}}},
                  {"families", {{"type", "object"}}},
                  {kPythonFilesKey, {{"type", "object"}}},
                  {"budget", reference("budget")},
                  {"$schema", text}};
  std::vector<std::string> required{"game"};
  for (const ConfigForm::Part& part : form.parts) {
    properties[part.name] =
        part.schema.empty() ? agents_schema(part, "agent") : Json::parse(part.schema);
    if (part.required) required.push_back(part.name);
  }
  for (const ConfigForm::Key& key : form.all_keys()) {
    properties[key.option.name] = option_schema(key.option);
    if (key.counts_games) properties[key.option.name]["multipleOf"] = 2;
  }
  Json schema = closed_object(properties, required);
  for (const std::string& game : registry.game_names()) {
    Json& rule = schema["allOf"].emplace_back();
    rule["if"]["properties"]["game"] = reference("has_" + game);
    for (const ConfigForm::Part& part : form.parts)
      rule["then"]["properties"][part.name] = agents_schema(part, "agent_in_" + game);
  }
  return {{"if", {{"properties", {{"experiment", {{"const", form.name}}}}}}}, {"then", schema}};
}

}  // namespace

std::string config_schema(const Registry& registry, const ConfigForms& forms) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "pitlab experiment"},
              {"type", "object"},
              {"required", {"experiment"}}};
  for (const ConfigForm* form : forms) {
    schema["properties"]["experiment"]["enum"].push_back(form->name);
    schema["allOf"].push_back(experiment_schema(registry, *form));
  }
  schema["definitions"] = definitions_of(registry);
  return json_text(schema, /*indent=*/1);
}

}  // namespace pitlab::internal
