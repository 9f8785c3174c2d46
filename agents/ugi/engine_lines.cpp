#include <pitlab/agents/ugi/engine_lines.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace pitlab::internal {

std::optional<EngineOption> EngineOption::parse(std::string_view line) {
  const auto tokens = words(line);
  if (tokens.size() < 3 || tokens[0] != "option" || tokens[1] != "name") return {};
  // A field is a keyword and the words after it. The name may contain any keyword except `type`.
  Settings fields{{"name", std::string(tokens[2])}};
  for (const std::string_view token : std::span(tokens).subspan(3)) {
    const bool keyword = fields.size() == 1 ? token == "type"
                                            : token == "default" || token == "min" ||
                                                  token == "max" || token == "var";
    if (keyword) {
      fields.emplace_back(token, "");
    } else {
      fields.back().second.append(fields.back().second.empty() ? "" : " ").append(token);
    }
  }
  EngineOption declared;
  Option& option = declared.option_;
  option = Option::unset(fields[0].second, Option::Kind::kText, /*help=*/"");
  option.min = -0x1p63;
  option.max = 0x1p64;
  for (const auto& [key, text] : fields) {
    if (key == "min") option.min = parse_number(text).value_or(option.min);
    if (key == "max") option.max = parse_number(text).value_or(option.max);
    if (key == "var") option.choices.push_back(text);
  }
  const std::string type = fields.size() > 1 ? lower(fields[1].second) : "";
  if (type == "spin") option.kind = Option::Kind::kInteger;
  if (type == "check") option.kind = Option::Kind::kBoolean;
  if (type == "combo" && !option.choices.empty()) option.kind = Option::Kind::kChoice;
  declared.button_ = type == "button";
  return declared;
}

std::string EngineOption::canonical_value(const std::string& value) const {
  if (option_.kind == Option::Kind::kChoice) {
    auto found = std::ranges::find(option_.choices, value);
    if (found == option_.choices.end())
      found = std::ranges::find(option_.choices, lower(value), lower);
    if (found != option_.choices.end()) return *found;
    throw InputError(fmt::format("{} must be {}, not {}", name(), option_.range(), quote(value)));
  }
  std::string canonical = option_.canonical(value);
  // A long integer is sent as written, because a double may not hold all its digits.
  if (value.size() > 15 && value.find_first_not_of("-0123456789") == std::string::npos)
    return value;
  return canonical;
}

std::string EngineOption::command(const std::string& value) const {
  if (button_) return lower(value) == "false" ? "" : "setoption name " + name();
  return fmt::format("setoption name {} value {}", name(), canonical_value(value));
}

std::string EngineOption::seed_command(std::uint64_t seed) const {
  // Thirty-one bits fit any engine's integer.
  auto value = static_cast<double>(seed >> 33);
  const double min = std::ceil(option_.min);
  const double max = std::floor(option_.max);
  if (button_ || min > max || option_.kind == Option::Kind::kBoolean ||
      option_.kind == Option::Kind::kChoice)
    return {};
  if (value < min || value > max) value = min + std::fmod(value, max - min + 1);
  return fmt::format("setoption name {} value {:.0f}", name(), value);
}

bool read_search_line(const AnyGame& game, const AnyState& state, std::string_view line,
                      Decision& decision) {
  const auto tokens = words(line);
  if (tokens.empty()) return false;
  if (tokens[0] == "bestmove") {
    decision.move = game.parse_move(state, tokens.size() > 1 ? tokens[1] : "");
    return true;
  }
  if (tokens[0] != "info") return false;
  // The rest of the line after `string` is free text.
  const auto end = std::ranges::find(tokens, "string");
  const auto number_after = [&](std::string_view key) {
    const auto found = std::find(tokens.begin(), end, key);
    return end - found > 1 ? parse_number(found[1]) : std::nullopt;
  };
  if (const auto nodes = number_after("nodes"))
    decision.nodes = static_cast<std::uint64_t>(std::clamp(*nodes, 0.0, 1e15));
  if (number_after("multipv").value_or(1) != 1) return false;  // The line is of a worse move.
  if (const auto depth = number_after("depth"))
    decision.depth = static_cast<int>(std::clamp(*depth, 0.0, 1e6));
  if (std::find(tokens.begin(), end, "score") == end) return false;
  if (const auto points = number_after("cp")) decision.value = points;
  // A forced win is stored as alphabeta's is: about a million, and less the longer it takes.
  if (const auto moves = number_after("mate"))
    decision.value = (*moves > 0 ? 1e6 : -1e6) - std::clamp(*moves, -1e4, 1e4);
  return false;
}

}  // namespace pitlab::internal
