// Internal. Turns a run's games into its tables and summaries. The run may still be going.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

struct Reported {
  std::string text;  // The summary, for a terminal.
  std::shared_ptr<TableFolder> tables;
};

// Tables that hold more than this program can now make of the run are left as they are. `anchor`
// is rated 0, whatever the config says.
Reported write_report(const Registry& registry, const std::filesystem::path& folder,
                      const std::optional<std::string>& anchor = {});
// The summary, if the folder's files are just what this release made of the run as it now is.
std::optional<std::string> current_report(const std::filesystem::path& folder);

}  // namespace pitlab::internal
