// Internal. Compares a run's moves with perfect play, for `pitlab grade`.
#pragma once

#include <pitlab/experiments/report/grading/grade_files.hpp>
#include <pitlab/experiments/report/grading/solver_pool.hpp>
#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/runner/plan.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

namespace pitlab::internal {

// Grades the first `max_games` games, and adds the files of kGradeFiles to the report.
std::pair<Summary, GradeSummary> grade_run(StoredRun& run, const Plan& plan, std::int64_t max_games,
                                           SolverPool& solvers, Report& report);

}  // namespace pitlab::internal
