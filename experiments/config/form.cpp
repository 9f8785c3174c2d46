#include <pitlab/experiments/config/form.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// With every value as text, since an engine's option is the same as 64 and as "64".
Json untyped(Json json) {
  if (!json.is_structured()) return setting_text(json);
  for (Json& member : json) member = untyped(member);
  return json;
}

std::string difference(const std::string& what, const Json& stored, const Json& wanted) {
  const auto show = [](const Json& json) {
    return json.is_null() ? "none" : json_text(json, -1).substr(0, 300);
  };
  return fmt::format("{}: the run has {}, the config has {}", what, show(stored), show(wanted));
}

// New agents or rule sets may stand anywhere.
void compare_growing(const std::string& key, const Json& stored, const Json& wanted,
                     std::vector<std::string>& changes) {
  const auto name_of = [](const Json& item) { return item.is_object() ? item["name"] : item; };
  auto previous = wanted.begin();
  for (const Json& item : stored) {
    const auto found = std::find_if(wanted.begin(), wanted.end(), [&](const Json& other) {
      return name_of(other) == name_of(item);
    });
    if (found == wanted.end() || nlohmann::json(untyped(*found)) != nlohmann::json(untyped(item))) {
      const Json instead = item.is_object() ? Json() : wanted;
      changes.push_back(difference(key, item, found == wanted.end() ? instead : *found));
    } else if (std::exchange(previous, found) > found) {
      changes.push_back(key + ": " + json_text(name_of(item)) +
                        " has changed its place in the list");
    }
  }
}

void compare_lines(const Config& stored, const Config& wanted, std::vector<std::string>& changes) {
  for (std::int64_t i = 0; i < std::max(stored.opening_lines(), wanted.opening_lines()); ++i) {
    const auto line = [i](const Config& config) {
      return i < config.opening_lines() ? Json(config.opening_line(i)) : Json();
    };
    if (line(stored) != line(wanted))
      return changes.push_back(
          difference(fmt::format("opening {}", i + 1), line(stored), line(wanted)));
  }
}

}  // namespace

std::vector<ConfigForm::Key> ConfigForm::all_keys() const {
  std::vector<Key> all = keys;
  // Every whole number up to this one is exact in any JSON reader.
  all.push_back(
      {Option::integer("seed", 1, 0, 9007199254740991, "the source of all chance in the run")});
  return all;
}

std::vector<std::string> ConfigForm::key_names() const {
  std::vector<std::string> names{"experiment", "game",    "openings",   "budget",
                                 "clock",      "$schema", "game_names", "families"};
  for (const Part& part : parts) names.push_back(part.name);
  for (const Key& key : all_keys()) names.push_back(key.option.name);
  return names;
}

Description ConfigForm::opening_options() const {
  Option first_moves =
      Option::integer("first_moves", 1, 1, 20, "every line of so many free plies, up to symmetry");
  first_moves.default_value.clear();
  return {"openings",
          "",
          {Option::integer("random_plies", random_plies, 0, 1000,
                           "random free moves that open each pair of games"),
           first_moves,
           Option::boolean("balanced", false, "keep only openings that tell agents apart")}};
}

Description clock_options() {
  return {"clock",
          "",
          {Option::budget("time_ms", Option::Kind::kReal, 0.001, 1e12,
                          "each player's time for the game"),
           Option::real("increment_ms", 0, 0, 1e9, "added after each move that he chooses")}};
}

std::vector<std::string> forbidden_changes(const ConfigForm& form, const Config& stored,
                                           const Config& wanted) {
  if (stored.experiment != wanted.experiment)
    return {difference("experiment", stored.experiment, wanted.experiment)};
  std::vector<std::string> changes;
  for (const std::string& name : form.key_names()) {
    const Json before = stored.json().value(name, Json());
    const Json after = wanted.json().value(name, Json());
    const auto may_grow = [&](const auto& part) { return part.name == name && part.may_grow; };
    const auto may_rise = [&](const auto& key) { return key.option.name == name && key.may_rise; };
    const auto is_free = [&](const auto& key) { return key.option.name == name && key.may_change; };
    if (name == "game_names" || name == "families" || std::ranges::any_of(form.keys, is_free))
      continue;
    if (std::ranges::any_of(form.parts, may_grow) || (name == "game" && form.several_rule_sets)) {
      compare_growing(name, before, after, changes);
    } else if (std::ranges::any_of(form.keys, may_rise) ? after < before
                                                        : untyped(before) != untyped(after)) {
      changes.push_back(difference(name, before, after));
    }
  }
  compare_lines(stored, wanted, changes);
  if (const auto conflict = form.conflict ? form.conflict(stored, wanted) : std::nullopt)
    changes.push_back(*conflict);
  return changes;
}

}  // namespace pitlab::internal
