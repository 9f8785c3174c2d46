// Internal. Fitting text into columns.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pitlab::internal {

// The header, then the rows.
using TextGrid = std::vector<std::vector<std::string>>;

// A column is aligned to the right if its cells start like numbers.
bool aligns_right(const TextGrid& grid, std::size_t column);
std::vector<std::string> aligned_lines(const TextGrid& grid);

// One string for each code point.
std::vector<std::string> characters_of(std::string_view text);
// In a terminal's columns.
std::size_t display_width(const std::string& text);
// It keeps both ends, since that is where agents' names differ.
std::string elided(const std::string& text, std::size_t width);
// Breaks after one of `separators` where it can, and elsewhere where it must.
std::vector<std::string> broken_lines(const std::string& text, double width,
                                      std::string_view separators,
                                      const std::function<double(const std::string&)>& width_of);

}  // namespace pitlab::internal
