// Internal. A ConfigForm, or form, declares which keys the config of one kind of experiment may
// have. The config reader, the JSON Schema and `pitlab list` all work from it.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/config/starter.hpp>

namespace pitlab::internal {

class ConfigReader;

struct ConfigForm {
  // A key that takes a single value.
  struct Key {
    Option option;
    bool counts_games = false;  // The value must be even, since games are played in pairs.
    bool may_increase = false;  // A higher value extends a stored run.
    bool may_change = false;    // The key does not affect play, so a stored run takes any value.

    // Declares a key whose value is a number of games.
    static Key games(const char* name, double default_value, double min, const std::string& help,
                     bool may_increase = false) {
      return {Option::integer(name, default_value, min, 1e10, help + "; an even number"), true,
              may_increase};
    }
  };

  // A key that takes agents or another structure. The form's `read` function parses it.
  struct Part {
    enum class Holds { kAgent, kAgents, kOther };

    std::string name;
    Holds holds;
    std::string help{};
    bool required = true;
    bool may_grow = false;  // Adding an agent extends a stored run.
    std::string schema{};   // The JSON Schema of a kOther part.
    bool derived = false;   // It follows from the rest. A config may have it, but it is not read.
  };

  std::string name;
  std::string summary;
  std::vector<Starter> starters;  // The first has the name of the kind.
  std::vector<Key> keys;
  std::vector<Part> parts;
  // With kGrowing, adding a rule set or a budget extends a stored run.
  enum class RuleSets { kOne, kFixed, kGrowing } rule_sets = RuleSets::kOne;
  bool distinct_openings = false;  // Listed openings that repeat a position are left out.
  int default_random_plies = 6;

  // Reads the parts into the resolved config, after the keys and the games have been read.
  std::function<void(ConfigReader&)> read;
  // Optional. Throws InputError if the config cannot be run.
  std::function<void(const ConfigReader&, const Config&)> check{};
  // Optional. Gives this kind's own reason, if any, why a stored run cannot resume with `wanted`.
  std::function<std::optional<std::string>(const Config& stored, const Config& wanted)> conflict{};
  // Optional. Runs before `conflict`, and returns `wanted` with any values that it must inherit.
  std::function<Config(const Config& stored, const Config& wanted)> inherit_from_run{};

  // Returns `keys`, and those that every kind of experiment has.
  [[nodiscard]] std::vector<Key> all_keys() const;
  [[nodiscard]] std::vector<std::string> key_names() const;
  // Every key that a user may write, for `pitlab list`. One inside an object is named OBJECT.KEY.
  // A key that takes a structure is an option of the kind kGroup.
  [[nodiscard]] Description describe() const;
  // The keys of "openings" that take a single value.
  [[nodiscard]] Description opening_options() const;
};

// Returns `option` without its default, so that it is unset unless a config gives it.
Option without_default(Option option);

// The keys of "clock".
Description clock_options();

using ConfigForms = std::vector<const ConfigForm*>;

// Returns a message for each difference that stops `wanted` from resuming a run of `stored`.
std::vector<std::string> forbidden_changes(const Registry& registry, const ConfigForm& form,
                                           const Config& stored, const Config& wanted);

// The JSON Schema of all configs, as `pitlab schema` prints it.
std::string config_schema(const Registry& registry, const ConfigForms& forms);

}  // namespace pitlab::internal
