// Internal. Measures, shortens, wraps and aligns UTF-8 text for tables.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pitlab::internal {

// A table's cells as text, by row and column. Row 0 is the header.
using TextGrid = std::vector<std::vector<std::string>>;

// This goes before the best score of a column. LaTeX has bold type instead.
inline constexpr std::string_view kBestMark = "* ";
bool is_marked_best(std::string_view cell);

// A column is aligned to the right if its cells start like numbers.
bool aligns_right(const TextGrid& grid, std::size_t column);
std::vector<std::size_t> column_widths(const TextGrid& grid);
std::vector<std::string> aligned_lines(const TextGrid& grid);

// Splits UTF-8 text into its code points.
std::vector<std::string> code_points(std::string_view text);
// The number of terminal columns that the text occupies.
std::size_t display_width(const std::string& text);
// Shortens text by replacing its middle with an ellipsis, since agents' names differ at their ends.
std::string ellipsized(const std::string& text, std::size_t width);
// Wraps text after one of `separators` where possible. `width_of` measures one character.
std::vector<std::string> wrap_lines(const std::string& text, double width,
                                    std::string_view separators,
                                    const std::function<double(const std::string&)>& width_of);

}  // namespace pitlab::internal
