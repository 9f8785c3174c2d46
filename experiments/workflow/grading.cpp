#include <pitlab/agents/solvers/tablebase.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/experiments/report/grading/fit.hpp>
#include <pitlab/experiments/report/grading/grade.hpp>
#include <pitlab/experiments/workflow/grading.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>

namespace pitlab::internal {
namespace {

// What `grade` and `fit` share: a run, its solvers, and a report for the tables that they add.
struct RunAnalysis {
  // `files` are those that will be written.
  RunAnalysis(const Registry& registry, const std::filesystem::path& folder,
              const SolverLimits& limits, const std::vector<std::string>& files)
      : open(registry, folder),
        out(folder, ".grading.lock"),
        solvers(registry, limits, solved),
        report(out.path()) {
    WrittenFiles(out.path()).check_free(files);
    solved.load(folder);
  }

  // Without an `author`, the folder keeps the tables that it has.
  void finish(std::optional<Author> author) {
    if (open.run.loss()) log_warning(open.run.loss()->what());
    solved.save(out.path());
    if (author) report.commit(*author);
  }

  OpenRun open;
  TableFolder out;
  SolvedPositions solved;
  SolverPool solvers;
  Report report;
};

}  // namespace

Summary grade_folder(const Registry& registry, const std::filesystem::path& folder,
                     const SolverLimits& limits, std::int64_t max_games) {
  RunAnalysis analysis(registry, folder, limits, {kGradeFiles.begin(), kGradeFiles.end()});
  OpenRun& open = analysis.open;
  const auto [summary, grades] =
      grade_run(open.run, *open.plan, max_games, analysis.solvers, analysis.report);
  for (const auto& game : open.run.games()) {
    if (!game || grades.ungraded_moves == 0) continue;
    const auto& tablebase = registry.knowledge(game->name()).tablebase;
    if (!tablebase) continue;
    if (const auto advice = tablebase->how_to_build(game->plain()))
      log_info("moves whose tables are missing are not graded. " + *advice);
  }
  // An earlier release kept no exact values beside its grades, so only those files may have them.
  const std::int64_t earlier_games = GradeSummary::read(folder).value_or(GradeSummary()).games;
  const bool would_lose = grades.ungraded_moves > 0 && earlier_games <= grades.games &&
                          count_graded_moves(folder) > grades.moves;
  if (would_lose)
    log_warning(
        "the folder's grades cover more moves than these, so they stay; `pitlab report "
        "--overwrite` removes them");
  analysis.finish(would_lose ? std::nullopt : std::optional(Author::kGrade));
  return summary;
}

Summary fit_folder(const Registry& registry, const std::filesystem::path& folder,
                   const SolverLimits& limits, std::int64_t max_positions, bool by_solver) {
  RunAnalysis analysis(registry, folder, limits, {"weights.csv"});
  Summary summary = fit_run(analysis.open.run, max_positions,
                            by_solver ? &analysis.solvers : nullptr, analysis.report);
  analysis.finish(Author::kFit);
  return summary;
}

}  // namespace pitlab::internal
