#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/tables/text_grid.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {

bool is_marked_best(std::string_view cell) {
  return cell.starts_with(kBestMark) && parse_number(cell.substr(kBestMark.size()));
}

bool aligns_right(const TextGrid& grid, std::size_t column) {
  return std::all_of(grid.begin() + 1, grid.end(), [&](const auto& line) {
    return line[column].empty() || is_marked_best(line[column]) ||
           line[column].find_first_of("<+-0123456789") == 0;
  });
}

std::vector<std::size_t> column_widths(const TextGrid& grid) {
  std::vector<std::size_t> widths(grid[0].size());
  for (const auto& line : grid) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], display_width(line[i]));
  }
  return widths;
}

std::vector<std::string> aligned_lines(const TextGrid& grid) {
  std::vector<std::string> output(grid.size());
  const std::vector<std::size_t> widths = column_widths(grid);
  for (std::size_t column = 0; column < widths.size(); ++column) {
    const bool right = aligns_right(grid, column);
    for (std::size_t i = 0; i < grid.size(); ++i) {
      const std::string padding(widths[column] - display_width(grid[i][column]), ' ');
      output[i] += "  " + (right ? padding + grid[i][column] : grid[i][column] + padding);
    }
  }
  for (std::string& line : output) line.erase(line.find_last_not_of(' ') + 1);
  return output;
}

std::vector<std::string> code_points(std::string_view text) {
  std::vector<std::string> characters;
  for (const char byte : text) {
    if (characters.empty() || (byte & 0xC0) != 0x80) characters.emplace_back();
    characters.back() += byte;
  }
  return characters;
}

// fmt knows which characters are double-width, so the padding that it adds reveals the width.
std::size_t display_width(const std::string& text) {
  const std::size_t padded_width = 2 * text.size();
  return padded_width + text.size() - fmt::format("{:<{}}", text, padded_width).size();
}

std::string ellipsized(const std::string& text, std::size_t width) {
  if (display_width(text) <= width) return text;
  const std::vector<std::string> characters = code_points(text);
  std::string head;
  std::string tail;
  for (auto at = characters.begin(); display_width(head + *at) <= (width - 1) / 2; ++at)
    head += *at;
  for (auto at = characters.rbegin(); display_width(*at + tail) < width - display_width(head); ++at)
    tail.insert(0, *at);
  return head + "…" + tail;
}

std::vector<std::string> wrap_lines(const std::string& text, double width,
                                    std::string_view separators,
                                    const std::function<double(const std::string&)>& width_of) {
  std::vector<std::string> lines(1);
  double used = 0;
  std::size_t break_at = 0;
  double used_at_break = 0;
  for (const std::string& character : code_points(text)) {
    while (character != " " && used > 0 && used + width_of(character) > width + 1e-6) {
      const std::string rest = break_at > 0 ? lines.back().substr(break_at) : "";
      lines.back().resize(lines.back().size() - rest.size());
      lines.push_back(rest);
      used = break_at > 0 ? used - used_at_break : 0;
      break_at = 0;
    }
    lines.back() += character;
    used += width_of(character);
    if (separators.find(character) == std::string_view::npos) continue;
    break_at = lines.back().size();
    used_at_break = used;
  }
  for (std::string& line : lines) line = std::string(trim(line));
  return lines;
}

}  // namespace pitlab::internal
