#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace pitlab::internal {
namespace {

constexpr std::size_t kLongestQuote = 100;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0];
    ++row[0];
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(kSpaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpaces) - first + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (auto first = text.find_first_not_of(kSpaces); first != std::string_view::npos;) {
    const auto end = text.find_first_of(kSpaces, first);
    found.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(kSpaces, end);
  }
  return found;
}

std::string wrapped(std::string text) {
  constexpr std::size_t kColumns = 79;
  for (std::size_t at = 0, line_start = 0, last_space = 0; at < text.size(); ++at) {
    if (text[at] == '\n') line_start = at + 1;
    if (text[at] == ' ') last_space = at;
    if (at < line_start + kColumns || last_space <= line_start) continue;
    text[last_space] = '\n';
    line_start = last_space + 1;
  }
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string number_text(double value) {
  if (std::abs(value) < 1e18 && value == std::trunc(value)) {
    return std::to_string(static_cast<long long>(value));
  }
  return fmt::format("{}", value);
}

std::string bytes_text(double bytes) {
  if (bytes < 999.5e3) return fmt::format("{:.0f} kB", std::ceil(bytes / 1e3));
  if (bytes < 999.5e6) return fmt::format("{:.0f} MB", bytes / 1e6);
  return fmt::format("{:.1f} GB", bytes / 1e9);
}

std::string quote(std::string_view text) {
  std::size_t length = std::min(text.size(), kLongestQuote);
  // Do not cut a UTF-8 sequence in two.
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  std::string quoted = "'";
  for (const char c : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    quoted += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return quoted + (length < text.size() ? "...'" : "'");
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& valid) {
  const std::string message = fmt::format("unknown {} {}", kind, quote(name));
  if (valid.empty()) return message + "; there are none";
  const std::string typed = lower(name.substr(0, kLongestQuote));
  const auto distance = [&](const std::string& candidate) {
    // An abbreviation is close however much it leaves out.
    const bool abbreviates = typed.size() >= 3 && candidate.find(typed) != std::string::npos;
    return std::min(edit_distance(typed, candidate), abbreviates ? 2 : kLongestQuote);
  };
  const auto nearest = std::ranges::min_element(valid, {}, distance);
  return fmt::format("{}; did you mean '{}'? Valid: {}", message, *nearest, fmt::join(valid, ", "));
}

}  // namespace pitlab::internal
