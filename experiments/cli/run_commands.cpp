// The commands that take a config or a run's folder.
#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/report/grading/fit.hpp>
#include <pitlab/experiments/report/grading/grade.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/workflow/joint.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>
#include <pitlab/experiments/workflow/report.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include <fstream>

namespace pitlab::internal {
namespace {

void print_report(const CommandContext& context, const std::filesystem::path& folder) {
  const Reported reported = write_report(context.registry, folder, context.arguments.anchor);
  if (!context.arguments.json) return print(reported.text);
  std::ifstream json(reported.tables->path() / "summary.json");
  std::string chunk(1 << 16, '\0');
  while (json) {
    json.read(chunk.data(), std::ssize(chunk));
    print({chunk.data(), static_cast<std::size_t>(json.gcount())});
  }
}

// What `grade` and `fit` share: a run, its solvers, and a report for the tables that they add.
struct RunAnalysis {
  // `files` are those that the command writes.
  RunAnalysis(const CommandContext& context, const std::vector<std::string>& files)
      : arguments(context.arguments),
        open(context.registry, arguments.folder),
        out(arguments.folder, ".grading.lock"),
        solvers(context.registry, arguments.limits, solved),
        report(out.path()) {
    WrittenFiles(out.path()).check_free(files);
    solved.load(arguments.folder);
  }

  // Without an `author`, the folder keeps the tables that it has.
  void finish(const Summary& summary, std::optional<Author> author) {
    if (open.run.loss()) log_warning(open.run.loss()->what());
    solved.save(out.path());
    if (author) report.commit(*author);
    print(arguments.json ? summary.json : summary.text);
  }

  const Arguments& arguments;
  OpenRun open;
  TableFolder out;
  SolvedPositions solved;
  SolverPool solvers;
  Report report;
};

}  // namespace

std::string CommandContext::threads_text() const {
  const std::string_view limit = arguments.threads > 0 ? "" : usable_cores().limited_by;
  return fmt::format("{} thread{}{}", thread_count(), thread_count() == 1 ? "" : "s",
                     limit.empty() ? "" : fmt::format(", because of {}", limit));
}

void init_command(const CommandContext& context) {
  const Settings all = starters();
  const auto found =
      std::ranges::find(all, lower(context.arguments.name), &Settings::value_type::first);
  if (found == all.end()) {
    std::vector<std::string> names;
    for (const auto& starter : all) names.push_back(starter.first);
    throw InputError(unknown_name("kind of experiment", context.arguments.name, names));
  }
  const auto& [name, starter] = *found;
  const std::string file =
      context.arguments.config.empty() ? name + ".json" : context.arguments.config;
  if (file == "-") return print(starter);
  if (std::filesystem::exists(file)) throw InputError(file + " exists already; name another file");
  replace_file(file, starter);
  log_info(fmt::format("wrote {0}; edit it, then: pitlab run {0}", file));
}

void schema_command(const CommandContext& context) {
  print(config_schema(context.registry, config_forms()) + '\n');
}

void run_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  const std::filesystem::path folder = arguments.folder.empty()
                                           ? "runs" / std::filesystem::path(arguments.config).stem()
                                           : std::filesystem::path(arguments.folder);
  Registry registry = context.registry;
  {
    // Under MPI, rank 0 directs the run and the other ranks only play its games.
    Cluster cluster;
    if (!cluster.is_rank_0()) return serve_experiment(context.registry);
    const Config config = read_config(context.registry, config_forms(), arguments.config);
    if (arguments.threads == 0 && !usable_cores().limited_by.empty())
      log_info("playing on " + context.threads_text() + "; --threads sets another number");
    registry = with_python_files(registry, config);
    play_experiment(registry, config,
                    {folder, arguments.allow_changed_build, arguments.overwrite, &cluster});
  }
  print_report({registry, arguments}, folder);
  log_info("the tables are in " + folder.string());
}

void report_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  if (arguments.folder.empty() && arguments.runs.size() > 1)
    throw InputError("a joint report needs a folder of its own; name one with --out");
  if (arguments.folder.empty()) {
    if (arguments.overwrite) {
      static_cast<void>(OpenRun(context.registry, arguments.runs[0]));  // It must be a run.
      WrittenFiles::remove(arguments.runs[0], {Author::kGrade, Author::kFit, Author::kPlot});
    }
    return print_report(context, arguments.runs[0]);
  }
  join_runs(context.registry, arguments.runs, arguments.folder, arguments.anchor,
            arguments.overwrite);
  print_report(context, arguments.folder);
  log_info("the tables are in " + arguments.folder);
}

void grade_command(const CommandContext& context) {
  RunAnalysis analysis(context, {kGradeFiles.begin(), kGradeFiles.end()});
  OpenRun& open = analysis.open;
  const auto [summary, grades] = grade_run(open.run, *open.plan, context.arguments.max_games,
                                           analysis.solvers, analysis.report);
  for (const auto& game : open.run.games()) {
    if (!game || grades.ungraded_moves == 0) continue;
    const auto& tablebase = context.registry.knowledge(game->name()).tablebase;
    if (!tablebase) continue;
    if (const auto advice = tablebase->how_to_build(game->plain()))
      log_info("moves whose tables are missing are not graded. " + *advice);
  }
  // An earlier release kept no exact values beside its grades, so only those files may have them.
  const std::filesystem::path folder = context.arguments.folder;
  const std::int64_t earlier_games = GradeSummary::read(folder).value_or(GradeSummary()).games;
  const bool would_lose = grades.ungraded_moves > 0 && earlier_games <= grades.games &&
                          count_graded_moves(folder) > grades.moves;
  if (would_lose)
    log_warning(
        "the folder's grades cover more moves than these, so they stay; `pitlab report "
        "--overwrite` removes them");
  analysis.finish(summary, would_lose ? std::nullopt : std::optional(Author::kGrade));
}

void fit_command(const CommandContext& context) {
  RunAnalysis analysis(context, {"weights.csv"});
  SolverPool* solvers = context.arguments.fit_target == "solver" ? &analysis.solvers : nullptr;
  analysis.finish(
      fit_run(analysis.open.run, context.arguments.max_positions, solvers, analysis.report),
      Author::kFit);
}

}  // namespace pitlab::internal
