// Internal. nlohmann/json, and conversions between JSON and option values. This header compiles
// slowly, so other headers should include <nlohmann/json_fwd.hpp> instead.
#pragma once

#include <pitlab/core/options.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <optional>

namespace pitlab::internal {

using Json = nlohmann::ordered_json;

// The largest seed is 2^53 - 1, up to which any JSON reader holds whole numbers exactly.
inline constexpr double kMaxSeed = 9007199254740991;
inline constexpr int kJsonOnOneLine = -1;  // An `indent` for json_text.

// Invalid UTF-8 is replaced rather than refused.
inline std::string json_text(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// A margin is a whole number, unless komi makes it a half.
inline Json margin_json(std::optional<double> margin) {
  if (!margin) return {};
  const auto whole = static_cast<std::int64_t>(*margin);
  return static_cast<double>(whole) == *margin ? Json(whole) : Json(*margin);
}

// Converts an option's value from its canonical text to the JSON type that the option declares.
inline Json typed_value(const Option& option, const std::string& value) {
  using Kind = Option::Kind;
  // Each word of a list is followed by a line break, so the last character is dropped.
  if (option.kind == Kind::kList) return split({value.data(), value.size() - 1}, '\n');
  const bool unquoted =
      option.kind == Kind::kBoolean || option.kind == Kind::kInteger || option.kind == Kind::kReal;
  return unquoted ? Json::parse(value) : Json(value);
}

// Converts a JSON value to the text of an option's value. This is the inverse of typed_value.
inline std::string setting_text(const Json& value) {
  if (value.is_number()) return number_text(value.get<double>());
  if (value.is_array())
    return fmt::format("{}\n", fmt::join(value.get<std::vector<std::string>>(), "\n"));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace pitlab::internal
