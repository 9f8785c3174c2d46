// Internal. The sections of a report's summary, which consist of sentences and tables.
#pragma once

#include <pitlab/experiments/report/tables/table.hpp>

#include <deque>

namespace pitlab::internal {

// A sentence of the summary.
struct Finding {
  std::string text;
  bool detail = false;       // A web page may collapse a detail, and a terminal omits it.
  std::string conditions{};  // Where play begins, if that is not where the run's games did.
};

// The column of the standings that differs between two runs of the same games.
inline constexpr const char* kTimeColumn = "ms/move";

struct CaptionedTable {
  Table table;
  std::string caption{};
  std::string tex_file{};  // A file that also gets the table as a `tabular`, without ".tex".
  bool detail = false;     // A terminal omits a detail.
  std::size_t rows_per_entry = 1;  // So many rows belong together, and are never parted.
};

// A line chart, which only the board draws.
struct Chart {
  struct Point {
    double x;
    Interval y;
  };
  struct Series {
    std::string name;
    std::vector<Point> points;
  };

  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  std::vector<std::pair<double, std::string>> levels;  // Horizontal lines, with their labels.
};

// A section's first finding is its main conclusion.
struct Section {
  // Sections are shown in this order.
  enum class Order { kAnswer, kOverview, kBody, kAside };

  std::string title;
  Order order = Order::kBody;
  std::vector<CaptionedTable> tables{};
  std::vector<Finding> findings{};
  std::optional<Chart> chart{};
};

using Sections = std::deque<Section>;

// A table as text: its `caption`, its `columns`, at most `max_rows` of its
// `rows`, and the number of rows `left_out`.
nlohmann::ordered_json table_text_json(const CaptionedTable& captioned, std::size_t max_rows);

// Returns as much of the summary as fits a terminal of 80 by 24, with room for the prompt.
std::string screen_summary(const Sections& sections, const std::vector<std::string>& warnings);

}  // namespace pitlab::internal
