#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/activity.hpp>

namespace pitlab::internal {

AgentChanges changes_by(const std::vector<Parameter>& parameters, const Description& agent) {
  AgentChanges changes;
  for (const Parameter& parameter : parameters) {
    std::vector<std::string>& values = changes.values[parameter.name] = parameter.values;
    if (parameter.may_be_unset) std::erase(values, "none");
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
  std::erase_if(agent.settings, [&](const auto& setting) { return is_tuned(setting.first); });
  const Options defaults = registry.options_in_effect(game, agent);
  for (const Parameter& parameter : parameters) {
    if (!parameter.may_be_unset) agent.set(parameter.name, parameter.value_at(0));
  }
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
      for (const Condition& condition : any_of) {
        if (!is_tuned(condition.option)) continue;
        need["any_of"].push_back({{"option", condition.option},
                                  {"value", condition.value},
                                  {"equal", condition.equal},
                                  {"by_default", defaults.meets(condition)}});
      }
    }
  }
  return needs;
}

void keep_shared_needs(Json& needs, const Json& others) {
  Json shared = Json::object();
  for (const auto& [name, list] : needs.items()) {
    const Json theirs = others.value(name, Json::array());
    for (const Json& need : list) {
      if (std::count(theirs.begin(), theirs.end(), need) > 0) shared[name].push_back(need);
    }
  }
  needs = shared;
}

void attach_needs(const Json& needs, std::vector<Parameter>& parameters) {
  for (Parameter& parameter : parameters) {
    for (const Json& json : needs.value(parameter.name, Json::array())) {
      Need& need = parameter.needs.emplace_back(Need{json["text"], {}});
      for (const Json& test : json["any_of"]) {
        const auto other =
            std::ranges::find(parameters, test["option"].get<std::string>(), &Parameter::name);
        need.any_of.push_back({static_cast<std::size_t>(other - parameters.begin()),
                               other->find(test["value"]).value_or(NAN), test["equal"],
                               test.value("by_default", false)});
      }
    }
  }
}

}  // namespace pitlab::internal
