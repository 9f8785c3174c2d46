// Internal. Tables in memory, and their conversion to text, Markdown, LaTeX and JSON.
#pragma once

#include <pitlab/experiments/report/tables/text_grid.hpp>
#include <pitlab/experiments/statistics/interval.hpp>

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace pitlab::internal {

// std::monostate stands for a missing value.
using Cell = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

// A list of named cells, such as Row{other_row, {"games", 10}, {"score", interval}}. An Interval
// fills the three columns NAME, NAME_low and NAME_high. An empty optional is a missing value.
class Row : public std::vector<std::pair<std::string, Cell>> {
 public:
  Row() = default;
  Row(std::initializer_list<Row> parts) {
    for (const Row& part : parts) insert(end(), part.begin(), part.end());
  }

  template <class T>
  Row(const std::string& name, const T& value) {
    add(name, value);
  }

  template <class T>
  void add(const std::string& name, const T& value) {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Cell>) {
      emplace_back(name, value);
    } else if constexpr (std::is_integral_v<T>) {
      emplace_back(name, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      // Adding 0.0 turns -0 into 0.
      emplace_back(name, std::isfinite(value) ? Cell(value + 0.0) : Cell());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      emplace_back(name, std::string(std::string_view(value)));
    } else if constexpr (std::is_same_v<T, Interval>) {
      add(name, value.value);
      add(name + "_low", value.low);
      add(name + "_high", value.high);
    } else if (value.has_value()) {
      add(name, *value);
    } else {
      add(name, Cell());
    }
  }
};

// Every row has the same columns.
using Table = std::vector<Row>;

std::string cell_text(const Cell& cell);
nlohmann::ordered_json row_json(const Row& row);
nlohmann::ordered_json table_json(const Table& table);

TextGrid cell_texts(const Table& table);
std::string plain_text(const Table& table);
std::string markdown(const Table& table);
std::string markdown_escaped(std::string_view text);
// Returns a `tabular` headed by `title`, or several if the table is too wide or too long.
// Each `rows_per_entry` rows are set as one, whose cells have several lines.
std::vector<std::string> latex_tabulars(const Table& table, const std::string& title = {},
                                        std::size_t rows_per_entry = 1);
// Returns each `tabular` as a captioned float. `count` numbers the labels, and is advanced.
std::string latex_floats(const Table& table, const std::string& caption, int& count,
                         std::size_t rows_per_entry = 1);

// Formats a share as "61.4%". Every percentage is rounded here, with a half going to the even
// digit, so that one share has one text however it was computed, and two opponents' add up to 100%.
std::string percent_text(double share, int decimals = 1);
// Formats an interval as "61.4% (61.1% to 61.7%)", or only its value if the bounds are NaN.
std::string percent_text(const Interval& share);
std::string signed_text(const Interval& interval, int decimals = 0);
// Formats an exact margin as "+6", "-0.5" or "0".
std::string margin_text(double margin);
// Formats an interval as "+310 or more", for when one side won every game.
std::string one_sided_text(const Interval& interval);
std::string decimal_text(const Interval& interval, int decimals = 1);

}  // namespace pitlab::internal
