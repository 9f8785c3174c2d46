#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

namespace pitlab::internal {
namespace {

template <class Format>
std::string interval_text(const Interval& interval, Format format) {
  if (std::isnan(interval.value)) return "unknown";
  if (std::isnan(interval.low)) return format(interval.value);
  return fmt::format("{} ({} to {})", format(interval.value), format(interval.low),
                     format(interval.high));
}

}  // namespace

std::string cell_text(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&cell)) return fmt::format("{:.9g}", *real);
  if (const auto* flag = std::get_if<bool>(&cell)) return *flag ? "true" : "false";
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

TextGrid cell_texts(const Table& table) {
  TextGrid lines(table.size() + 1);
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (const auto& [column, cell] : table[row]) {
      if (row == 0) lines[0].push_back(column);
      lines[row + 1].push_back(cell_text(cell));
    }
  }
  return lines;
}

std::string plain_text(const Table& table) {
  return fmt::format("{}\n", fmt::join(aligned_lines(cell_texts(table)), "\n"));
}

std::string markdown_escaped(std::string_view text) {
  const auto in_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_markup =
        std::string_view("\\`*[]<>|&~#$").find(text[i]) != std::string_view::npos;
    if (is_markup || (text[i] == '_' && !(in_word(i - 1) && in_word(i + 1)))) escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

std::string markdown(const Table& table) {
  const auto lines = cell_texts(table);
  std::string text;
  for (const auto& line : lines) {
    for (const std::string& cell : line) text += "| " + markdown_escaped(cell) + ' ';
    text += "|\n";
    if (&line != lines.data()) continue;  // Only the header is followed by a rule.
    for (std::size_t column = 0; column < line.size(); ++column)
      text += aligns_right(lines, column) ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string percent_text(double share, int decimals) {
  // The first rounding, to the nine digits that the tables hold, removes any floating-point error.
  const double scale = std::pow(10, decimals);
  const double units = std::nearbyint(std::round(share * 1e9) / (1e7 / scale));
  return fmt::format("{:.{}f}%", units / scale, decimals);
}

std::string percent_text(const Interval& share) {
  return interval_text(share, [](double value) { return percent_text(value); });
}

std::string signed_text(const Interval& interval, int decimals) {
  return interval_text(interval, [&](double value) {
    return std::abs(value) * std::pow(10, decimals) < 0.5
               ? "0"
               : fmt::format("{:+.{}f}", value, decimals);
  });
}

std::string margin_text(double margin) { return margin == 0 ? "0" : fmt::format("{:+}", margin); }

std::string one_sided_text(const Interval& interval) {
  return interval.value > 0 ? fmt::format("{:+.0f} or more", interval.low)
                            : fmt::format("{:+.0f} or less", interval.high);
}

std::string decimal_text(const Interval& interval, int decimals) {
  return interval_text(interval,
                       [&](double value) { return fmt::format("{:.{}f}", value, decimals); });
}

}  // namespace pitlab::internal
