// Internal. Fits the evaluation's weights to a run's positions.
#pragma once

#include <pitlab/experiments/report/grading/solver_pool.hpp>
#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

namespace pitlab::internal {

// Uses about `most_positions` of them, spread over the run, and adds weights.csv to the report.
// They are labelled by the solvers, or without those by their games' results.
Summary fit_run(StoredRun& run, std::int64_t most_positions, SolverPool* solvers, Report& report);

}  // namespace pitlab::internal
