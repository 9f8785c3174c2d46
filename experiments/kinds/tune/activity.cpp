#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/activity.hpp>

namespace pitlab::internal {

AgentChanges changes_by(const std::vector<Parameter>& parameters, const Description& agent) {
  AgentChanges changes;
  for (const Parameter& parameter : parameters) {
    std::vector<std::string>& values = changes.values[parameter.name] = parameter.values;
    if (parameter.is_list()) continue;
    // Besides the ends of a range, only the values that a condition names can matter.
    values = {number_text(parameter.min), number_text(parameter.max)};
    for (const Option& option : agent.options) {
      for (const Requirement& any_of : option.requirements) {
        for (const Condition& condition : any_of) {
          const auto number = parse_number(condition.value);
          if (condition.option == parameter.name && number > parameter.min &&
              number < parameter.max)
            values.push_back(condition.value);
        }
      }
    }
  }
  return changes;
}

Json parameter_needs(const Registry& registry, const AnyGame& game, Spec agent,
                     const std::vector<Parameter>& parameters) {
  const auto is_tuned = [&](const std::string& name) {
    return std::ranges::count(parameters, name, &Parameter::name) > 0;
  };
  // A tuned preset may set any option, so no need can be judged from the parameters alone.
  if (is_tuned("preset")) return Json::object();
  for (const Parameter& parameter : parameters) agent.set(parameter.name, parameter.value_at(0));
  const Description& description = registry.describe_agent(agent, game.name());
  const Options options = registry.options_in_effect(game, agent);
  const auto is_met = [&](const Condition& condition) {
    return !is_tuned(condition.option) && options.meets(condition);
  };
  Json needs = Json::object();
  for (const Parameter& parameter : parameters) {
    for (const Requirement& any_of : find_option(description, parameter.name).first->requirements) {
      if (std::ranges::any_of(any_of, is_met)) continue;
      Json& need = needs[parameter.name].emplace_back(
          Json{{"text", requirement_text(description, any_of)}, {"any_of", Json::array()}});
      for (const auto& [option, value, equal] : any_of) {
        if (is_tuned(option))
          need["any_of"].push_back({{"option", option}, {"value", value}, {"equal", equal}});
      }
    }
  }
  return needs;
}

std::optional<std::string> unmet_need(const Json& needs, const std::vector<Parameter>& parameters,
                                      const std::vector<std::string>& values, std::size_t index) {
  if (!needs.contains(parameters[index].name)) return {};
  const auto holds = [&](const Json& json) {
    const Condition condition{json["option"], json["value"], json["equal"]};
    const auto parameter = std::ranges::find(parameters, condition.option, &Parameter::name);
    return condition.holds_for(values.at(parameter - parameters.begin()));
  };
  for (const Json& need : needs[parameters[index].name]) {
    if (std::none_of(need["any_of"].begin(), need["any_of"].end(), holds)) return need["text"];
  }
  return {};
}

}  // namespace pitlab::internal
