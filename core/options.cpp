#include <pitlab/core/errors.hpp>
#include <pitlab/core/options.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace pitlab {

using internal::lower;
using internal::number_text;
using internal::quote;
using internal::trim;

namespace {

Option with_tuning(Option option, Option::Tuning tuning) {
  option.tuning = std::move(tuning);
  return option;
}

// Reads "key=value,key=value". `whole` is the text that a message quotes.
Settings parse_settings(std::string_view text, std::string_view whole) {
  Settings settings;
  for (const auto part : internal::split(text, ',')) {
    if (trim(part).empty()) continue;
    const auto equals = part.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(fmt::format("{} in {} has no value; the form is name:key=value,key=value",
                                   quote(trim(part)), quote(whole)));
    }
    const std::string_view key = trim(part.substr(0, equals));
    if (lower(key) == "start") {
      settings.emplace_back(key, trim(text.substr(part.data() - text.data() + equals + 1)));
      break;
    }
    settings.emplace_back(key, trim(part.substr(equals + 1)));
  }
  return settings;
}

// A user's game or agent may have a number or a word of its own called `start`, which other
// settings can follow.
Settings split_after_own_start(const Description& description, Settings settings) {
  const auto option = std::ranges::find(description.options, "start", &Option::name);
  if (option == description.options.end() || option->is_position || settings.empty() ||
      lower(settings.back().first) != "start")
    return settings;
  const std::string value = settings.back().second;
  const std::size_t comma = value.rfind(',', value.find('='));
  if (value.find('=') == std::string::npos || comma == std::string::npos) return settings;
  settings.back().second.resize(comma);
  std::ranges::copy(parse_settings(value.substr(comma), value), std::back_inserter(settings));
  return settings;
}

}  // namespace

Option Option::unset(std::string name, Kind kind, std::string help) {
  return {.name = std::move(name), .kind = kind, .help = std::move(help)};
}

Option Option::boolean(std::string name, bool default_value, std::string help) {
  return {std::move(name), Kind::kBoolean, default_value ? "true" : "false", std::move(help)};
}

Option Option::real(std::string name, double default_value, double min, double max,
                    std::string help) {
  return {std::move(name), Kind::kReal, number_text(default_value), std::move(help), min, max};
}

Option Option::integer(std::string name, double default_value, double min, double max,
                       std::string help) {
  return {std::move(name), Kind::kInteger, number_text(default_value), std::move(help), min, max};
}

Option Option::choice(std::string name, std::vector<std::string> choices, std::string help) {
  Option option{std::move(name), Kind::kChoice, choices.at(0), std::move(help)};
  option.choices = std::move(choices);
  return option;
}

Option Option::budget(std::string name, Kind kind, double min, double max, std::string help) {
  Option option = unset(std::move(name), kind, std::move(help));
  option.min = min;
  option.max = max;
  option.is_budget = true;
  return option;
}

Option Option::needs(Requirement any_of) const {
  Option option = *this;
  option.requirements.push_back(std::move(any_of));
  return option;
}

Option Option::also_called(std::string other_name) const {
  Option option = *this;
  option.alias = std::move(other_name);
  return option;
}

Option Option::tuned_over(double lowest, double highest) const {
  return with_tuning(*this, {.min = lowest, .max = highest});
}

Option Option::tuned_over_log(double lowest, double highest) const {
  return with_tuning(*this, {.min = lowest, .max = highest, .log = true});
}

Option Option::tuned_among(std::vector<std::string> values) const {
  return with_tuning(*this, {.values = std::move(values)});
}

Option Option::not_tuned() const { return with_tuning(*this, {.wanted = false}); }

std::string Condition::text() const {
  if (value == "none") return (equal ? "no " : "some ") + option;
  return fmt::format(fmt::runtime(equal ? "{}={}" : "{} other than {}"), option, value);
}

std::string internal::requirement_text(const Description& description,
                                       const Requirement& requirement) {
  std::vector<std::string> parts;
  for (const Condition& condition : requirement) {
    if (std::ranges::count(description.options, condition.option, &Option::name) > 0) {
      parts.push_back(condition.text());
    } else if (condition.holds_for("none")) {
      return {};
    }
  }
  return fmt::to_string(fmt::join(parts, " or "));
}

std::string internal::requirements_text(const Description& description, const Option& option) {
  std::vector<std::string> parts;
  for (const Requirement& requirement : option.requirements)
    if (std::string part = requirement_text(description, requirement); !part.empty())
      parts.push_back(std::move(part));
  return fmt::to_string(fmt::join(parts, ", and "));
}

std::string Option::range() const {
  switch (kind) {
    case Kind::kBoolean:
      return "true or false";
    case Kind::kInteger:
      return fmt::format("a whole number from {} to {}", number_text(min), number_text(max));
    case Kind::kReal:
      return fmt::format("a number from {} to {}", number_text(min), number_text(max));
    case Kind::kChoice:
      return fmt::format("one of {}{}", fmt::join(choices, ", "),
                         python_function.empty() ? "" : ", or a path that ends in .py");
    case Kind::kList:
      return "a list of words";
    case Kind::kGroup:
      return "names with values";
    case Kind::kText:
      break;
  }
  return "text";
}

std::string Option::canonical(std::string_view value) const {
  std::string word = lower(trim(value));
  switch (kind) {
    case Kind::kBoolean:
      if (word == "true" || word == "false") return word;
      break;
    case Kind::kInteger:
    case Kind::kReal:
      if (const auto number = internal::parse_number(word);
          number && *number >= min && *number <= max &&
          (kind == Kind::kReal || *number == std::trunc(*number))) {
        return number_text(*number);
      }
      break;
    case Kind::kChoice:
      if (!python_function.empty() && internal::is_python_file(trim(value)))
        return std::string(trim(value));
      if (std::ranges::count(choices, word) > 0) return word;
      throw InputError(internal::unknown_name(name, value, choices));
    case Kind::kList:
      if (word.empty()) break;
      // A value that is already canonical is kept, since its words may hold spaces.
      if (value.ends_with('\n')) return std::string(value);
      return fmt::format("{}\n", fmt::join(internal::words(value), "\n"));
    case Kind::kText:
    case Kind::kGroup:
      if (value.find_first_of("\r\n") == std::string_view::npos) return std::string(trim(value));
      break;
  }
  throw InputError(fmt::format("{} must be {}, not {}", name, range(), quote(value)));
}

Spec Spec::parse(std::string_view text) {
  const auto colon = text.find(':');
  const std::string_view name = trim(text.substr(0, colon));
  Spec spec{internal::is_python_file(name) ? std::string(name) : lower(name), {}};
  if (colon != std::string_view::npos) spec.settings = parse_settings(text.substr(colon + 1), text);
  return spec;
}

std::string Spec::text() const {
  std::string result = name;
  char separator = ':';
  for (const auto& [key, value] : settings) {
    result += fmt::format("{}{}={}", separator, key, trim(value));
    separator = ',';
  }
  std::replace(result.begin(), result.end(), '\n', ' ');
  return result;
}

void Spec::set(const std::string& key, const std::string& value) {
  const auto found = std::ranges::find(settings, key, &Settings::value_type::first);
  if (found == settings.end()) {
    settings.emplace_back(key, value);
  } else {
    found->second = value;
  }
}

std::pair<const Option*, std::string> internal::find_option(const Description& description,
                                                            std::string_view key) {
  key = trim(key);
  const std::string name = lower(key);
  const bool one_line = key.find_first_of("\r\n") == std::string_view::npos;
  std::vector<std::string> valid;
  for (const Option& option : description.options) {
    const bool is_group = option.kind == Option::Kind::kGroup;
    if (!name.empty() && name == option.alias) return {&option, option.name};
    if (is_group ? one_line && name.starts_with(option.name + '.') : name == option.name) {
      return {&option, option.name + std::string(key.substr(option.name.size()))};
    }
    valid.push_back(is_group ? option.name + ".NAME" : option.name);
  }
  throw InputError(unknown_name(description.name + " option", key, valid));
}

Options::Options(const Description& description, const Settings& settings) {
  for (const auto& [key, value] : split_after_own_start(description, settings)) {
    const auto [option, name] = internal::find_option(description, key);
    const std::string canonical = option->canonical(value);
    if (!values_.emplace(name, canonical).second) {
      throw InputError(fmt::format("{} option {} is given twice", description.name, quote(name)));
    }
    given_.emplace_back(name, canonical);
  }
  std::map<std::string, std::string> defaults;
  for (const Option& option : description.options) {
    if (!option.default_value.empty()) defaults.emplace(option.name, option.default_value);
    for (const auto& [choice, implied] : option.defaults_by_choice) {
      if (!has(option.name) || (choice != "*" && choice != text(option.name))) continue;
      for (const auto& [key, value] : implied) defaults[key] = value;
    }
  }
  for (const auto& [name, value] : given_) {
    if (value != (defaults.contains(name) ? defaults[name] : ""))
      changed_.emplace_back(name, value);
  }
  std::sort(changed_.begin(), changed_.end());
  values_.insert(defaults.begin(), defaults.end());
  for (const Option& option : description.options) {
    if (option.kind != Option::Kind::kChoice) continue;
    const auto chosen = std::ranges::find(option.choices, text(option.name));
    choice_indices_[option.name] = static_cast<int>(chosen - option.choices.begin());
  }
}

const Requirement* Options::unmet_requirement(const Option& option) const {
  for (const Requirement& any_of : option.requirements) {
    if (std::ranges::none_of(any_of, [&](const Condition& condition) { return meets(condition); }))
      return &any_of;
  }
  return nullptr;
}

int Options::choice_index(std::string_view name) const {
  return choice_indices_.at(std::string(name));
}

const std::string& Options::text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error(fmt::format("option {} is not set", name));
  return found->second;
}

double Options::real(std::string_view name) const {
  return internal::parse_number(text(name)).value();
}

std::int64_t Options::integer(std::string_view name) const { return std::llround(real(name)); }

Settings Options::group(std::string_view name) const {
  Settings members;
  const std::string prefix = std::string(name) + '.';
  for (const auto& [key, value] : given_) {
    if (key.starts_with(prefix)) members.emplace_back(key.substr(prefix.size()), value);
  }
  return members;
}

}  // namespace pitlab
