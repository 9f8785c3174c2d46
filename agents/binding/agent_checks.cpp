// The Registry's checks that an agent's settings mean what they seem to in a rule set.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/registry.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab {
namespace {

// A value such as `false` or a weight of 0 asks for nothing, so nothing is missed without it.
bool asks_for_nothing(const Option& option, const std::string& value) {
  if (value != option.default_value) return false;
  return value == "false" || !option.python_function.empty() ||
         option.name == internal::kFinalMoveOption || value == "0" || value == "none" ||
         (option.kind == Option::Kind::kInteger && value == internal::number_text(option.min));
}

// The value of each option of a rule set, less those that only name it or say how it begins.
std::map<std::string, std::string> rules_of(const Description& description, const Spec& spec) {
  const Options options(description, spec.settings);
  std::map<std::string, std::string> rules;
  for (const Option& option : description.options) {
    if (options.has(option.name)) rules[option.name] = options.text(option.name);
  }
  for (const char* name : {"like", "start", "pie", "komi"}) rules.erase(name);
  return rules;
}

}  // namespace

void Registry::check_offered(const std::string& agent, const std::string& game,
                             std::string_view key) const {
  const std::string name = internal::lower(internal::trim(key));
  const auto offers = [&](const AgentEntry& entry) {
    return std::ranges::count(entry.description.options, name, &Option::name) > 0;
  };
  if (offers(agent_entry(agent, game))) return;
  std::vector<std::string> others;
  for (const auto& [other, entry] : agents_.at(agent)) {
    if (offers(entry)) others.push_back(other);
  }
  if (others.empty()) return;
  throw InputError(fmt::format("{} has no {} for {}; it is an option only in {}", game, name, agent,
                               fmt::join(others, ", ")));
}

Options Registry::options_in_effect(const AnyGame& game, const Spec& spec) const {
  Options options = agent_options(game.name(), spec);
  const AgentEntry& entry = agent_entry(spec.name, game.name());
  if (!entry.settings_in_effect) return options;
  Spec meant{spec.name, options.given()};
  for (const auto& [key, value] : entry.settings_in_effect(game, options)) meant.set(key, value);
  return {entry.description, meant.settings};
}

std::optional<std::string> Registry::why_inactive(const AnyGame& game, const Spec& spec,
                                                  const std::string& key) const {
  const Description& description = describe_agent(spec, game.name());
  const auto [option, name] = internal::find_option(description, key);
  const Options options = options_in_effect(game, spec);
  if (const Options written = agent_options(game.name(), spec);
      written.has(name) && written.text(name) != option->default_value &&
      written.text(name) != options.text(name)) {
    return fmt::format("{}={} has no effect in {}, where it is always {}", name, written.text(name),
                       game.name(), options.text(name));
  }
  const Requirement* unmet = options.unmet_requirement(*option);
  if (unmet == nullptr || asks_for_nothing(*option, options.text(name))) return {};
  return fmt::format("{} has no effect here: it needs {}", name,
                     internal::requirement_text(description, *unmet));
}

bool Registry::same_rules(const AnyGame& game, const std::string& other) const try {
  Spec spec = Spec::parse(other);
  // A Python game is the same by whatever path its file is reached.
  const auto file_name = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  if (file_name(spec.name) == file_name(game.name())) spec.name = game.name();
  return rules_of(describe_game(spec.name), spec) ==
         rules_of(describe_game(game.name()), Spec::parse(game.text()));
} catch (const InputError&) {
  return false;  // This program does not know the other rules.
}

std::optional<std::string> Registry::why_network_unfit(const AnyGame& game,
                                                       const Spec& spec) const {
  const Description& description = describe_agent(spec, game.name());
  // A preset's own network is meant for every rule set of its game.
  if (!internal::takes_network(description) || !Options(description, spec.settings).has("network"))
    return {};
  const Options options = agent_options(game.name(), spec);
  const std::string trained_on = network_for(game, options.text("network"))->weights().game;
  if (options.boolean("transfer") || same_rules(game, trained_on)) return {};
  return fmt::format(
      "the network was trained on {}, and may play badly under {}. Train one on these rules, or "
      "add transfer=true to use it all the same",
      internal::quote(trained_on), internal::quote(game.text()));
}

void Registry::check_agent(const AnyGame& game, const Spec& spec) const {
  static_cast<void>(
      chosen_rules(agent_entry(spec.name, game.name()), agent_options(game.name(), spec)));
  for (const auto& setting : spec.settings) {
    if (const auto reason = why_inactive(game, spec, setting.first)) throw InputError(*reason);
  }
  if (const auto reason = why_network_unfit(game, spec)) throw InputError(*reason);
}

}  // namespace pitlab
