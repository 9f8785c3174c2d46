// Internal. It compiles slowly, so headers include only nlohmann's declarations.
#pragma once

#include <pitlab/core/options.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <optional>

namespace pitlab::internal {

using Json = nlohmann::ordered_json;

inline std::string json_text(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// A value in its one spelling, with the JSON type that its option declares.
inline Json typed_value(const Option& option, const std::string& value) {
  using Kind = Option::Kind;
  if (option.kind == Kind::kList) return split({value.data(), value.size() - 1}, '\n');
  const bool bare =
      option.kind == Kind::kBoolean || option.kind == Kind::kInteger || option.kind == Kind::kReal;
  return bare ? Json::parse(value) : Json(value);
}

// The inverse of typed_value.
inline std::string setting_text(const Json& value) {
  if (value.is_number()) return number_text(value.get<double>());
  if (value.is_array())
    return fmt::format("{}\n", fmt::join(value.get<std::vector<std::string>>(), "\n"));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace pitlab::internal
