// Internal. Marks a run's moves against perfect play.
#pragma once

#include <pitlab/experiments/report/grading/solver_pool.hpp>
#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/runner/plan.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

namespace pitlab::internal {

// Grades the first `most_games` games, and adds the grade files to the report.
Summary grade_run(StoredRun& run, const Plan& plan, std::int64_t most_games, SolverPool& solvers,
                  Report& report);

}  // namespace pitlab::internal
