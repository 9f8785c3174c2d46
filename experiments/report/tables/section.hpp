// Internal. The part of a report that people read.
#pragma once

#include <pitlab/experiments/report/tables/table.hpp>

#include <deque>

namespace pitlab::internal {

struct Finding {
  std::string text;
  bool detail = false;  // A page may fold it away, and a terminal leaves it out.
};

struct Display {
  Table table;
  std::string caption{};
  std::string tex_file{};  // Where it goes as a bare tabular, without ".tex".
  bool detail = false;     // A terminal leaves it out.
};

// Its first finding is its answer.
struct Section {
  // Sections are shown in this order.
  enum class Place { kAnswer, kOverview, kBody, kAside };

  std::string title;
  Place place = Place::kBody;
  std::vector<Display> displays{};
  std::vector<Finding> findings{};
};

using Sections = std::deque<Section>;

// As much as fits a terminal of 80 columns and 24 lines, with room for the prompt.
std::string screen_summary(const Sections& sections, const std::vector<std::string>& warnings);

}  // namespace pitlab::internal
