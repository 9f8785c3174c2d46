// Internal. Reading what people type, and telling them what was wrong with it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitlab::internal {

inline constexpr std::string_view kSpaces = " \t\r\n\f\v";

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);

// `split` keeps empty parts. `words` splits at any run of white space, and gives no empty part.
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> words(std::string_view text);

// Breaks lines at spaces, to fit a terminal of 80 columns.
std::string wrapped(std::string text);

// Reads a finite number in any usual spelling: 200, +200, 200.0, 2e2.
std::optional<double> parse_number(std::string_view text);

// The shortest text that reads back as the same number. Whole numbers have no exponent.
std::string number_text(double value);

// A size in decimal units, such as "35 MB" or "1.2 GB".
std::string bytes_text(double bytes);

// User input made safe for a message: in quotes, shortened, without control characters.
std::string quote(std::string_view text);

// The message "unknown KIND 'x'; did you mean 'y'? Valid: ...".
std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& valid);

}  // namespace pitlab::internal
