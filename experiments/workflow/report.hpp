// Internal. Turns a run's games into its tables and summaries. The run may still be going.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

struct Reported {
  std::string text;  // The summary, for a terminal.
  std::shared_ptr<TableFolder> tables;
};

// Writes the tables into the run's folder. If the run has lost games, or this program lacks its
// game, existing tables hold more than new ones would, and are left alone. The agent `anchor` is
// rated 0, whatever the config says.
Reported write_report(const Registry& registry, const std::filesystem::path& folder,
                      const std::optional<std::string>& anchor = {});
// The stored summary, unless the run, its tables or pitlab's version have changed since.
std::optional<std::string> current_report(const std::filesystem::path& folder);

}  // namespace pitlab::internal
