// Internal. Fits the weights of the evaluation function to a run's positions, for `pitlab fit`.
#pragma once

#include <pitlab/experiments/report/grading/solver_pool.hpp>
#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

namespace pitlab::internal {

// Samples about `max_positions` positions from the whole run, and adds weights.csv to the report.
// Positions are labelled by `solvers` or, if that is null, by the results of their games.
Summary fit_run(StoredRun& run, std::int64_t max_positions, SolverPool* solvers, Report& report);

}  // namespace pitlab::internal
