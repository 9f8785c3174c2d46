#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/tables/text_grid.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {

bool aligns_right(const TextGrid& grid, std::size_t column) {
  return std::all_of(grid.begin() + 1, grid.end(), [&](const auto& line) {
    return line[column].empty() || line[column].find_first_of("+-0123456789") == 0;
  });
}

std::vector<std::string> aligned_lines(const TextGrid& grid) {
  std::vector<std::string> output(grid.size());
  for (std::size_t column = 0; column < grid[0].size(); ++column) {
    std::size_t width = 0;
    for (const auto& line : grid) width = std::max(width, display_width(line[column]));
    const bool right = aligns_right(grid, column);
    for (std::size_t i = 0; i < grid.size(); ++i) {
      const std::string padding(width - display_width(grid[i][column]), ' ');
      output[i] += "  " + (right ? padding + grid[i][column] : grid[i][column] + padding);
    }
  }
  for (std::string& line : output) line.erase(line.find_last_not_of(' ') + 1);
  return output;
}

std::vector<std::string> characters_of(std::string_view text) {
  std::vector<std::string> characters;
  for (const char byte : text) {
    if (characters.empty() || (byte & 0xC0) != 0x80) characters.emplace_back();
    characters.back() += byte;
  }
  return characters;
}

// fmt knows which characters are wide, and shows it in how much it pads.
std::size_t display_width(const std::string& text) {
  const std::size_t room = 2 * text.size();
  return room + text.size() - fmt::format("{:<{}}", text, room).size();
}

std::string elided(const std::string& text, std::size_t width) {
  if (display_width(text) <= width) return text;
  const std::vector<std::string> characters = characters_of(text);
  std::string head;
  std::string tail;
  for (auto at = characters.begin(); display_width(head + *at) <= (width - 1) / 2; ++at)
    head += *at;
  for (auto at = characters.rbegin(); display_width(*at + tail) < width - display_width(head); ++at)
    tail.insert(0, *at);
  return head + "…" + tail;
}

std::vector<std::string> broken_lines(const std::string& text, double width,
                                      std::string_view separators,
                                      const std::function<double(const std::string&)>& width_of) {
  std::vector<std::string> lines(1);
  double used = 0;
  std::size_t break_at = 0;
  double used_at_break = 0;
  for (const std::string& character : characters_of(text)) {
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
