// An option is declared once. Parsing, validation, `list`, the JSON Schema, tuning ranges and UGI
// options all come from the declaration.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pitlab {

using Settings = std::vector<std::pair<std::string, std::string>>;

// A test of an option's value, in its canonical spelling. An unset option has the value "none".
struct Condition {
  std::string option;
  std::string value;
  bool equal = true;  // If this is false, the option must have any other value.

  [[nodiscard]] bool holds_for(std::string_view actual) const { return (actual == value) == equal; }
  // Such as "cutoff=true", "minimax_weight other than 0" or "no network".
  [[nodiscard]] std::string text() const;
};

// One of these conditions must hold.
using Requirement = std::vector<Condition>;

struct Option {
  enum class Kind {
    kBoolean,
    kInteger,
    kReal,
    kChoice,
    kText,
    kList,   // A list of words. As a value, each word is followed by a line break.
    kGroup,  // Any number of options `name.KEY`, which are passed on unread.
  };

  std::string name;
  Kind kind = Kind::kText;
  std::string default_value{};  // If this is empty, the option is unset unless it is given.
  std::string help;
  double min = 0;
  double max = 0;
  std::vector<std::string> choices{};
  bool is_budget = false;  // Whether the option limits an agent's effort, as `depth` does.
  // Internal. For each value, the defaults that it gives to the other options. "*" is any value.
  std::map<std::string, Settings> defaults_by_choice{};
  // Internal. The value names a network, which pitlab loads and copies into the run's folder.
  bool is_network = false;
  // The option has an effect only if all of these are met. Otherwise it is "inactive".
  std::vector<Requirement> requirements{};
  std::string alias{};  // Another name that users may write.
  // Internal. Besides its choices, the option takes a Python file that defines this function.
  std::string python_function{};
  // Internal. The value is a position, which may hold commas.
  bool is_position = false;

  // What `"parameters": "all"` tries. By default that is every value, or the range `min` to `max`.
  struct Tuning {
    bool wanted = true;
    double min = 0;  // The two are equal unless they are declared.
    double max = 0;
    bool log = false;
    std::vector<std::string> values{};  // Of a number, "none" leaves it unset.
  };
  Tuning tuning{};

  static Option boolean(std::string name, bool default_value, std::string help);
  static Option integer(std::string name, double default_value, double min, double max,
                        std::string help);
  static Option real(std::string name, double default_value, double min, double max,
                     std::string help);
  // The first choice is the default.
  static Option choice(std::string name, std::vector<std::string> choices, std::string help);
  // Declares an option that has no default, and so stays unset unless it is given.
  static Option unset(std::string name, Kind kind, std::string help);
  // A limit on an agent's effort, which a config's `budget` can supply.
  static Option budget(std::string name, Kind kind, double min, double max, std::string help);

  // Returns the option with one more requirement, as in needs({{"cutoff", "true"}}).
  [[nodiscard]] Option needs(Requirement any_of) const;
  [[nodiscard]] Option also_called(std::string other_name) const;
  // Returns the option with the range or the values that are worth tuning.
  [[nodiscard]] Option tuned_over(double lowest, double highest) const;
  [[nodiscard]] Option tuned_over_log(double lowest, double highest) const;
  [[nodiscard]] Option tuned_among(std::vector<std::string> values) const;
  // For an option that has no bearing on strength, or that buys it with memory or time.
  [[nodiscard]] Option not_tuned() const;

  // The standard spelling of a value, such as "200" for "2e2". Throws InputError for a wrong value.
  [[nodiscard]] std::string canonical(std::string_view value) const;
  // Describes the values that the option takes, such as "a number from 0 to 1".
  [[nodiscard]] std::string range() const;
};

// The name, the one-line summary and the declared options of a game or an agent.
struct Description {
  std::string name;
  std::string summary;
  std::vector<Option> options;
};

// A game or an agent with its settings, as users write it: `name` or `name:key=value,key=value`.
struct Spec {
  std::string name;
  Settings settings;

  // The value of `start`, a position, takes the rest of the text.
  static Spec parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  // Replaces a setting, or adds it at the end.
  void set(const std::string& key, const std::string& value);
  bool operator==(const Spec&) const = default;
};

// Checked values for a description's options. Asking for one that is not set is a logic_error.
class Options {
 public:
  // Throws InputError for an unknown or repeated key and for a wrong value.
  Options(const Description& description, const Settings& settings);

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] const std::string& text(std::string_view name) const;
  [[nodiscard]] bool boolean(std::string_view name) const { return text(name) == "true"; }
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  [[nodiscard]] double real(std::string_view name) const;
  // The index of a choice option's value among its choices, which an enum can mirror.
  [[nodiscard]] int choice_index(std::string_view name) const;
  // The first of the option's requirements that these values do not meet, or null.
  [[nodiscard]] const Requirement* unmet_requirement(const Option& option) const;
  [[nodiscard]] bool meets(const Condition& condition) const {
    return condition.holds_for(has(condition.option) ? text(condition.option) : "none");
  }
  // The members of a group, without its prefix.
  [[nodiscard]] Settings group(std::string_view name) const;

  // The settings as given, in their canonical spelling.
  [[nodiscard]] const Settings& given() const { return given_; }
  // The settings that differ from the defaults, sorted.
  [[nodiscard]] const Settings& changed() const { return changed_; }

 private:
  std::map<std::string, std::string, std::less<>> values_;
  std::map<std::string, int, std::less<>> choice_indices_;
  Settings given_;
  Settings changed_;
};

namespace internal {

// Such a name is a path, so it keeps its letter case.
inline bool is_python_file(std::string_view name) { return name.ends_with(".py"); }

// Says what an option needs, leaving out the conditions on options that `description` lacks. The
// text is empty if that leaves nothing to ask for.
std::string requirement_text(const Description& description, const Requirement& requirement);
std::string requirements_text(const Description& description, const Option& option);

// The option that a key names, in any letter case, and the key's canonical spelling.
std::pair<const Option*, std::string> find_option(const Description& description,
                                                  std::string_view key);

}  // namespace internal
}  // namespace pitlab
