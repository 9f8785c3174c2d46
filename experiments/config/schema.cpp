// A JSON Schema for editors, from the declarations. It describes the plain spellings only.
#include <pitlab/experiments/config/form.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

Json option_schema(const Option& option) {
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
Json listable_schema(const Option& option) {
  Json schema = option_schema(option);
  if (option.kind == Option::Kind::kList || option.kind == Option::Kind::kGroup) return schema;
  Json value = schema;
  value.erase("description");
  value.erase("default");
  schema["type"] = Json::array({value["type"], "array"});
  schema["items"] = value;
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

Json spec_schema(const std::map<std::string, Json>& properties_by_name) {
  std::vector<std::string> names;
  std::vector<Json> forms;
  for (auto [name, properties] : properties_by_name) {
    names.push_back(name);
    properties["type"] = name_pattern(name);
    properties["type"]["default"] = name;
    forms.push_back(closed_object(properties, {"type"}));
  }
  forms.push_back(name_pattern(fmt::format("({}", fmt::join(names, "|")) + ")"));
  forms.back()["examples"] = names;
  return any_of(forms);
}

// An agent's class declares its own options, and a run's file may stand for an agent.
void admit_outside_agents(Json& forms) {
  for (Json& form : forms) {
    if (form.contains("properties") &&
        form["properties"]["type"]["default"] == Registry::kPythonAgent)
      form["additionalProperties"] = true;
  }
  forms.push_back({{"type", "object"},
                   {"required", {"file"}},
                   {"properties",
                    {{"file", {{"description", "an agent that a run wrote"}, {"type", "string"}}},
                     {"type", false}}}});
}

// An option that differs between games is left open in `agent`, and settled in `agent_in_GAME`.
void define_agents(const Registry& registry, Json& definitions) {
  std::map<std::string, std::map<std::string, std::map<std::string, Json>>> by_game;
  Json budget = Json::object();
  for (const std::string& game : registry.game_names()) {
    definitions["agent_in_" + game]["allOf"].push_back(true);
    for (const std::string& agent : registry.agent_names()) {
      if (!registry.plays(agent, game)) continue;
      by_game[agent]["name"][game] = label_schema();
      for (const Option& option : registry.describe_agent(agent, game).options) {
        by_game[agent][option.name][game] = listable_schema(option);
        if (option.is_budget) budget[option.name] = option_schema(option);
      }
    }
  }
  std::map<std::string, Json> agents;
  for (const auto& [agent, options] : by_game) {
    std::map<std::string, Json> own;
    for (const auto& [option, schemas] : options) {
      const Json& first = schemas.begin()->second;
      const bool alike =
          std::ranges::all_of(schemas, [&](const auto& s) { return s.second == first; });
      agents[agent][option] = alike ? first : Json{{"type", first["type"]}};
      for (const auto& [game, schema] : schemas) {
        if (!alike) own[game][option] = schema;
      }
    }
    for (const auto& [game, properties] : own) {
      definitions["agent_in_" + game]["allOf"].push_back(
          {{"if", {{"properties", {{"type", name_pattern(agent)}}}, {"required", {"type"}}}},
           {"then", {{"properties", properties}}}});
    }
  }
  definitions["agent"] = spec_schema(agents);
  admit_outside_agents(definitions["agent"]["anyOf"]);
  definitions["budget"] = closed_object(budget);
}

Json definitions_of(const Registry& registry) {
  std::map<std::string, Json> games;
  Json definitions;
  for (const std::string& game : registry.game_names()) {
    games[game]["name"] = label_schema();
    for (const Option& option : registry.describe_game(game).options)
      games[game][option.name] = listable_schema(option);
    definitions["has_" + game] =
        any_of({name_pattern(game),
                {{"type", "object"}, {"properties", {{"type", name_pattern(game)}}}},
                {{"type", "array"}, {"contains", reference("has_" + game)}}});
  }
  definitions["game"] = any_of({reference("rule_set"), list_of(reference("rule_set"))});
  definitions["rule_set"] = spec_schema(games);
  define_agents(registry, definitions);
  definitions["clock"] = closed_object(properties_of(clock_options()), {"time_ms"});
  return definitions;
}

// Anything goes for a part that holds no agent.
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
    if (key.even) properties[key.option.name]["multipleOf"] = 2;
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
  return json_text(schema, 1);
}

}  // namespace pitlab::internal
