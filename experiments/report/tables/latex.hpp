// Internal. Formats tables for pdflatex. They need no package, and fit a page of class `article`.
#pragma once

#include <pitlab/experiments/report/tables/table.hpp>

namespace pitlab::internal {

// Returns a `tabular` headed by `title`, or several if the table is too wide or too long.
std::vector<std::string> latex_tabulars(const Table& table, const std::string& title = {});
// Returns each `tabular` as a captioned float. `count` numbers the labels, and is advanced.
std::string latex_floats(const Table& table, const std::string& caption, int& count);

}  // namespace pitlab::internal
