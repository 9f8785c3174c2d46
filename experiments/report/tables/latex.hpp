// Internal. Tables for pdflatex, which need no package and fit a page of the class `article`.
#pragma once

#include <pitlab/experiments/report/tables/table.hpp>

namespace pitlab::internal {

// One bare tabular, or several if the table is too wide or too long. A title heads each.
std::vector<std::string> latex_tabulars(const Table& table, const std::string& title = {});
// The same as floats with captions. `count` numbers them, for their labels.
std::string latex_floats(const Table& table, const std::string& caption, int& count);

}  // namespace pitlab::internal
