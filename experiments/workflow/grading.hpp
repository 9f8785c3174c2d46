// Internal. Adds the tables that need a solver to a run's folder: its grades and fitted weights.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/experiments/report/tables/report.hpp>

namespace pitlab::internal {

Summary grade_folder(const Registry& registry, const std::filesystem::path& folder,
                     const SolverLimits& limits, std::int64_t max_games);
// The weights are fitted to exact values if `by_solver`, and otherwise to the games' results.
Summary fit_folder(const Registry& registry, const std::filesystem::path& folder,
                   const SolverLimits& limits, std::int64_t max_positions, bool by_solver);

}  // namespace pitlab::internal
