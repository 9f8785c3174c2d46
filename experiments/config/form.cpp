#include <pitlab/experiments/config/form.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// Turns every scalar into text, so that an engine's option compares equal as 64 and as "64".
Json scalars_as_text(Json json) {
  if (!json.is_structured()) return setting_text(json);
  for (Json& member : json) member = scalars_as_text(member);
  return json;
}

std::string mismatch_text(const std::string& what, const Json& stored, const Json& wanted) {
  const auto show = [](const Json& json) {
    return json.is_null() ? "none" : json_text(json, kJsonOnOneLine).substr(0, 300);
  };
  return fmt::format("{}: the run has {}, the config has {}", what, show(stored), show(wanted));
}

// Compares lists of agents or rule sets. `wanted` may insert items anywhere, but must keep the
// stored items unchanged and in order.
void compare_growing_list(const std::string& key, const Json& stored, const Json& wanted,
                          std::vector<std::string>& changes) {
  const auto name_of = [](const Json& item) { return item.is_object() ? item["name"] : item; };
  auto previous = wanted.begin();
  for (const Json& item : stored) {
    const auto found = std::find_if(wanted.begin(), wanted.end(), [&](const Json& other) {
      return name_of(other) == name_of(item);
    });
    // Unlike Json, nlohmann::json sorts its keys, so the order of an agent's options is ignored.
    if (found == wanted.end() ||
        nlohmann::json(scalars_as_text(*found)) != nlohmann::json(scalars_as_text(item))) {
      const Json instead = item.is_object() ? Json() : wanted;
      changes.push_back(mismatch_text(key, item, found == wanted.end() ? instead : *found));
      continue;
    }
    if (found < previous)
      changes.push_back(
          fmt::format("{}: {} has changed its place in the list", key, json_text(name_of(item))));
    previous = found;
  }
}

// Earlier releases stored options that had no effect, where a config now leaves them out. `agents`
// and `wanted` are each one agent or a list.
void drop_inactive_options(const Registry& registry, const Config& stored, const Json& wanted,
                           Json& agents) {
  if (agents.is_array()) {
    for (Json& agent : agents) {
      for (const Json& other : wanted) {
        if (other["name"] == agent["name"]) drop_inactive_options(registry, stored, other, agent);
      }
    }
    return;
  }
  if (!agents.is_object() || !wanted.is_object()) return;
  const Spec spec = agent_config(agents).spec;
  for (const auto& setting : spec.settings) {
    if (wanted.contains(setting.first)) continue;
    const auto is_inactive = [&](const auto& game) {
      return registry.why_inactive(*game, spec, setting.first).has_value();
    };
    try {
      if (std::ranges::all_of(load_games(registry, stored), is_inactive))
        agents.erase(setting.first);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the comparison reports it.
    }
  }
}

// Replaces an agent's settings for games and budgets by what they come to in each game of the
// `stored` run, so that a config may add others. `agents` is one of `config`'s, or a list.
void spell_out_per_game(const Config& config, const Config& stored, Json& agents) {
  if (agents.is_array()) {
    for (Json& agent : agents) spell_out_per_game(config, stored, agent);
  }
  if (!agents.is_object()) return;
  AgentConfig agent = agent_config(agents);
  agent.spec.settings.clear();
  agents.erase(kPerGameKey);
  agents.erase(kPerBudgetKey);
  for (std::size_t i = 0; i < config.games.size(); ++i) {
    if (std::ranges::count(stored.games, config.games[i]) == 0) continue;
    for (const auto& [option, value] : agent.spec_in(config.games[i], config.game_name(i)).settings)
      agents[kPerGameKey][config.games[i]][option] = value;
  }
}

Json budget_texts(Json budgets) {
  for (Json& budget : budgets) budget = budget_text(budget);
  return budgets;
}

// Reports only the first listed opening that differs.
void compare_opening_lines(const Config& stored, const Config& wanted,
                           std::vector<std::string>& changes) {
  const std::int64_t count = std::max(stored.opening_line_count(), wanted.opening_line_count());
  for (std::int64_t i = 0; i < count; ++i) {
    const auto line = [i](const Config& config) {
      return i < config.opening_line_count() ? Json(config.opening_line(i)) : Json();
    };
    if (line(stored) == line(wanted)) continue;
    changes.push_back(mismatch_text(fmt::format("opening {}", i + 1), line(stored), line(wanted)));
    return;
  }
}

}  // namespace

std::vector<ConfigForm::Key> ConfigForm::all_keys() const {
  std::vector<Key> all = keys;
  all.push_back({Option::integer("seed", 1, 0, kMaxSeed, "the source of all chance in the run")});
  all.push_back({without_default(Option::choice(
      "repetition", {"ignored", "ends"},
      "in a sowing game, whether a position that comes round again ends the game"))});
  return all;
}

std::vector<std::string> ConfigForm::key_names() const {
  std::vector<std::string> names{"experiment", "game",       "openings", "budget",       "clock",
                                 "$schema",    "game_names", "families", kPythonFilesKey};
  for (const Part& part : parts) names.push_back(part.name);
  for (const Key& key : all_keys()) names.push_back(key.option.name);
  return names;
}

Description ConfigForm::describe() const {
  Description all{name, summary, {}};
  const auto add_structure = [&](const std::string& key, const std::string& help) {
    all.options.push_back(Option::unset(key, Option::Kind::kGroup, help));
  };
  const auto add_members = [&](const Description& object) {
    for (const Option& option : object.options)
      all.options.emplace_back(option).name = object.name + '.' + option.name;
  };
  add_structure("game", rule_sets == RuleSets::kOne
                            ? "the rule set, which is a game with its options"
                            : "a rule set, which is a game with its options, or a list of them");
  for (const Part& part : parts) {
    if (!part.derived) add_structure(part.name, part.help);
  }
  for (const Key& key : all_keys()) all.options.push_back(key.option);
  add_structure(
      "budget",
      R"(limits for each move, such as {"cpu_ms": 10}, for every search that has none of its own)");
  add_members(clock_options());
  add_members(opening_options());
  all.options.push_back(Option::unset("openings.file", Option::Kind::kText,
                                      "a file with a position or a list of moves on each line"));
  add_structure("openings.list", "a list of positions or of lists of moves, each as one text");
  return all;
}

Description ConfigForm::opening_options() const {
  return {
      "openings",
      "",
      {Option::integer("random_plies", default_random_plies, 0, 1000,
                       "random moves that open each pair of games; forced moves do not count"),
       without_default(Option::integer("first_moves", 1, 1, 20,
                                       "play every opening of so many moves, up to symmetry")),
       Option::boolean("balanced", false, "keep only the openings that tell agents apart best")}};
}

Option without_default(Option option) {
  option.default_value.clear();
  return option;
}

Description clock_options() {
  return {
      "clock",
      "",
      {Option::budget("time_ms", Option::Kind::kReal, 0, 1e12, "each player's time for the game"),
       Option::real("increment_ms", 0, 0, 1e9,
                    "the time that a player gains after each move that it chooses")}};
}

std::vector<std::string> forbidden_changes(const Registry& registry, const ConfigForm& form,
                                           const Config& stored, const Config& wanted) {
  if (stored.experiment != wanted.experiment)
    return {mismatch_text("experiment", stored.experiment, wanted.experiment)};
  std::vector<std::string> changes;
  for (const std::string& name : form.key_names()) {
    Json before = stored.json().value(name, Json());
    Json after = wanted.json().value(name, Json());
    const auto key =
        std::ranges::find(form.keys, name, [](const auto& k) { return k.option.name; });
    const auto part = std::ranges::find(form.parts, name, &ConfigForm::Part::name);
    const bool is_key = key != form.keys.end();
    // A changed Python file is refused as changed code, which the user may choose to allow.
    if (name == "game_names" || name == "families" || name == kPythonFilesKey ||
        (is_key && key->may_change) || (part != form.parts.end() && part->derived))
      continue;
    if (part != form.parts.end() && part->holds != ConfigForm::Part::Holds::kOther) {
      drop_inactive_options(registry, stored, after, before);
      spell_out_per_game(stored, stored, before);
      spell_out_per_game(wanted, stored, after);
    }
    if (name == "budget") {
      before = budget_texts(before);
      after = budget_texts(after);
    }
    const bool is_rule_set = name == "game" || (name == "budget" && !before.is_null());
    if ((part != form.parts.end() && part->may_grow) ||
        (is_rule_set && form.rule_sets == ConfigForm::RuleSets::kGrowing)) {
      compare_growing_list(name, before, after, changes);
    } else if (is_key && key->may_increase) {
      if (after < before) changes.push_back(mismatch_text(name, before, after));
    } else if (scalars_as_text(before) != scalars_as_text(after)) {
      changes.push_back(mismatch_text(name, before, after));
    }
  }
  compare_opening_lines(stored, wanted, changes);
  if (!form.conflict) return changes;
  if (const auto conflict = form.conflict(stored, wanted)) changes.push_back(*conflict);
  return changes;
}

}  // namespace pitlab::internal
