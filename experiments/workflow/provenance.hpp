// Internal. Reports what played a run's games: the builds, the users' code and the networks.
#pragma once

#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>

namespace pitlab::internal {

// Adds keys to summary.json, and a warning for each thing that a reader would not expect.
void report_provenance(const Registry& registry, const OpenRun& open, const Tally& tally,
                       const std::filesystem::path& folder, Report& report);

// Whether the stage at `index` went on with code that plays differently, and what to warn of in it.
bool is_change_of_build(const std::vector<Stage>& stages, std::size_t index);
std::vector<std::string> stage_warnings(const std::vector<Stage>& stages, std::size_t index);

}  // namespace pitlab::internal
