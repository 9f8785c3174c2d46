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

struct CaptionedTable {
  Table table;
  std::string caption{};
  std::string tex_file{};  // A file that also gets the table as a `tabular`, without ".tex".
  bool detail = false;     // A terminal omits a detail.
  std::size_t rows_per_entry = 1;  // So many rows belong together, and are never parted.
};

// A section's first finding is its main conclusion.
struct Section {
  // Sections are shown in this order.
  enum class Order { kAnswer, kOverview, kBody, kAside };

  std::string title;
  Order order = Order::kBody;
  std::vector<CaptionedTable> tables{};
  std::vector<Finding> findings{};
};

using Sections = std::deque<Section>;

// Returns as much of the summary as fits a terminal of 80 by 24, with room for the prompt.
std::string screen_summary(const Sections& sections, const std::vector<std::string>& warnings);

}  // namespace pitlab::internal
