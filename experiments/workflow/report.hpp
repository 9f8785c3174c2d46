// Internal. Turns a run's games into its tables and summaries. The run may still be going.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>

#include <set>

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
// The answer of a run as it stands, for watching one that is going. The folder is not written to.
struct Preview {
  Sections sections;
  std::vector<std::string> warnings;
  std::vector<std::string> agents;
  std::set<std::string, std::less<>> ends;  // The ways in which games have ended.
  std::int64_t games = 0;
  std::int64_t likely_games = 0;  // Those that the run will probably have played when it ends.
  bool complete = false;
};
Preview preview_report(const Registry& registry, OpenRun& open,
                       const std::filesystem::path& folder);
// The stored summary, unless the run, its tables or pitlab's version have changed since.
std::optional<std::string> current_report(const std::filesystem::path& folder);

}  // namespace pitlab::internal
