#include <pitlab/experiments/json.hpp>
#include <pitlab/experiments/tables/table.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace pitlab::internal {
namespace {

// The header, then the rows.
std::vector<std::vector<std::string>> cell_texts(const Table& table) {
  std::vector<std::vector<std::string>> lines(table.size() + 1);
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (const auto& [column, cell] : table[row]) {
      if (row == 0) lines[0].push_back(column);
      lines[row + 1].push_back(cell_text(cell));
    }
  }
  return lines;
}

bool aligns_right(const std::vector<std::vector<std::string>>& lines, std::size_t column) {
  return std::all_of(lines.begin() + 1, lines.end(), [&](const auto& line) {
    return line[column].empty() || line[column].find_first_of("+-0123456789") == 0;
  });
}

// fmt knows which characters are wide, and shows it in how much it pads.
std::size_t display_width(const std::string& text) {
  const std::size_t room = 2 * text.size();
  return room + text.size() - fmt::format("{:<{}}", text, room).size();
}

std::string latex_escaped(std::string_view text) {
  static const std::map<char, std::string> kNamed{{'\\', "backslash"},  {'~', "asciitilde"},
                                                  {'^', "asciicircum"}, {'<', "less"},
                                                  {'>', "greater"},     {'|', "bar"}};
  std::string escaped;
  for (const char c : text) {
    if (kNamed.contains(c)) {
      escaped += "\\text" + kNamed.at(c) + "{}";
      continue;
    }
    if (std::string_view("&%$#_{}").find(c) != std::string_view::npos) escaped += '\\';
    // After a line's end these would be read as its options.
    escaped += c == '[' || c == '*' ? std::string{'{', c, '}'} : std::string(1, c);
  }
  return escaped;
}

template <class Format>
std::string interval_text(const Interval& interval, Format format) {
  if (std::isnan(interval.value)) return "unknown";
  if (std::isnan(interval.low)) return format(interval.value);
  return fmt::format("{} ({} to {})", format(interval.value), format(interval.low),
                     format(interval.high));
}

}  // namespace

std::string cell_text(const Cell& cell) {
  if (const auto* words = std::get_if<std::string>(&cell)) return *words;
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&cell)) return fmt::format("{:.9g}", *real);
  if (const auto* truth = std::get_if<bool>(&cell)) return *truth ? "true" : "false";
  return {};
}

Json row_json(const Row& row) {
  Json object = Json::object();
  for (const auto& [column, cell] : row) {
    std::visit(
        [&json = object[column]]<class T>(const T& value) {
          if constexpr (!std::is_same_v<T, std::monostate>) json = value;
        },
        cell);
  }
  return object;
}

Json table_json(const Table& table) {
  Json rows = Json::array();
  for (const Row& row : table) rows.push_back(row_json(row));
  return rows;
}

std::string plain_text(const Table& table) {
  const auto lines = cell_texts(table);
  std::vector<std::string> output(lines.size());
  for (std::size_t column = 0; column < lines[0].size(); ++column) {
    std::size_t width = 0;
    for (const auto& line : lines) width = std::max(width, display_width(line[column]));
    const bool right = aligns_right(lines, column);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - display_width(lines[i][column]), ' ');
      output[i] += "  " + (right ? padding + lines[i][column] : lines[i][column] + padding);
    }
  }
  for (std::string& line : output) line.erase(line.find_last_not_of(' ') + 1);
  return join(output, "\n") + '\n';
}

std::string markdown_escaped(std::string_view text) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool marks_up =
        std::string_view("\\`*[]<>|&~#$").find(text[at]) != std::string_view::npos;
    if (marks_up || (text[at] == '_' && !(in_word(at - 1) && in_word(at + 1)))) escaped += '\\';
    escaped += text[at];
  }
  return escaped;
}

std::string markdown(const Table& table) {
  const auto lines = cell_texts(table);
  std::string text;
  for (const auto& line : lines) {
    for (const std::string& cell : line) text += "| " + markdown_escaped(cell) + ' ';
    text += "|\n";
    if (&line != lines.data()) continue;
    for (std::size_t column = 0; column < line.size(); ++column)
      text += aligns_right(lines, column) ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string latex(const Table& table) {
  auto lines = cell_texts(table);
  std::string text = "\\begin{tabular}{";
  for (std::size_t column = 0; column < lines[0].size(); ++column)
    text += aligns_right(lines, column) ? 'r' : 'l';
  text += "}\n\\hline\n";
  for (auto& line : lines) {
    std::transform(line.begin(), line.end(), line.begin(), latex_escaped);
    text += join(line, " & ") + (&line == lines.data() ? " \\\\\n\\hline\n" : " \\\\\n");
  }
  return text + "\\hline\n\\end{tabular}\n";
}

std::string percent_text(const Interval& share) {
  return interval_text(share, [](double value) { return fmt::format("{:.1f}%", 100 * value); });
}

std::string signed_text(const Interval& interval, int decimals) {
  return interval_text(interval, [&](double value) {
    return std::abs(value) * std::pow(10, decimals) < 0.5
               ? "0"
               : fmt::format("{:+.{}f}", value, decimals);
  });
}

std::string amount_text(const Interval& interval, int decimals) {
  return interval_text(interval,
                       [&](double value) { return fmt::format("{:.{}f}", value, decimals); });
}

}  // namespace pitlab::internal
