// Internal. What a kind of experiment tells the config reader, the schema and `list`.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

class ConfigReader;

struct ConfigForm {
  // A key that takes a single value.
  struct Key {
    Option option;
    bool even = false;
    bool may_rise = false;    // Raising it extends a run.
    bool may_change = false;  // It has no bearing on the games.

    static Key games(const char* name, double usual, double least, const std::string& help,
                     bool may_rise = false) {
      return {Option::integer(name, usual, least, 1e10, help + "; an even number"), true, may_rise};
    }
  };

  // Any other key. `read` reads it.
  struct Part {
    enum class Holds { kAgent, kAgents, kOther };

    std::string name;
    Holds holds;
    bool required = true;
    bool may_grow = false;  // Adding an agent extends a run.
    std::string schema{};   // For kOther, as JSON.
  };

  std::string name;
  std::string summary;
  std::string starter;  // A commented config.
  std::vector<Key> keys;
  std::vector<Part> parts;
  bool several_rule_sets = false;
  bool distinct_openings = false;  // Lines that repeat a position are left out.
  int random_plies = 6;

  std::function<void(ConfigReader&)> read;
  // These may be missing. The first throws InputError. The second gives any reason of its own why a
  // run cannot go on with another config, to which the third has added what must stay as it was.
  std::function<void(const ConfigReader&, const Config&)> check{};
  std::function<std::optional<std::string>(const Config& stored, const Config& wanted)> conflict{};
  std::function<Config(const Config& stored, const Config& wanted)> carry_over{};

  // With the seed.
  [[nodiscard]] std::vector<Key> all_keys() const;
  [[nodiscard]] std::vector<std::string> key_names() const;
  // The keys of "openings" that take a single value.
  [[nodiscard]] Description opening_options() const;
};

// The keys of "clock".
Description clock_options();

using ConfigForms = std::vector<const ConfigForm*>;

// What stops `wanted` from resuming or extending a run of `stored`, a line each.
std::vector<std::string> forbidden_changes(const ConfigForm& form, const Config& stored,
                                           const Config& wanted);

std::string config_schema(const Registry& registry, const ConfigForms& forms);

}  // namespace pitlab::internal
