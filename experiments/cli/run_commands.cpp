// The commands that take a config or a run's folder.
#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/cli/commands.hpp>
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

// Opens a run, lets `analyse` add a table to its folder, and prints the summary that it returns.
void analyse_run(const CommandContext& context,
                 const std::function<Summary(OpenRun&, SolverPool&, Report&)>& analyse) {
  OpenRun open(context.registry, context.arguments.folder);
  const TableFolder out(context.arguments.folder, ".grading.lock");
  SolverPool solvers(context.registry, context.arguments.limits);
  Report report(out.path());
  const Summary summary = analyse(open, solvers, report);
  if (open.run.loss()) log_warning(open.run.loss()->what());
  report.commit();
  print(context.arguments.json ? summary.json : summary.text);
}

std::string threads_text(const Arguments& arguments) {
  const std::string_view limit = arguments.threads > 0 ? "" : usable_cores().limited_by;
  return fmt::format("{} thread{}{}", thread_count(), thread_count() == 1 ? "" : "s",
                     limit.empty() ? "" : fmt::format(", because of {}", limit));
}

}  // namespace

void init_command(const CommandContext& context) {
  const ConfigForm& form = kind_named(context.arguments.name).form;
  const std::string file =
      context.arguments.config.empty() ? form.name + ".json" : context.arguments.config;
  if (file == "-") return print(form.starter);
  if (std::filesystem::exists(file)) throw InputError(file + " exists already; name another file");
  replace_file(file, form.starter);
  log_info(fmt::format("wrote {0}; edit it, then: pitlab run {0}", file));
}

void schema_command(const CommandContext& context) {
  print(config_schema(context.registry, config_forms()) + '\n');
}

void check_command(const CommandContext& context) {
  const Config config = read_config(context.registry, config_forms(), context.arguments.config);
  const Forecast expected = forecast(context.registry, config);
  if (context.arguments.json) {
    return print_json({{"experiment", config.experiment},
                       {"games", expected.games},
                       {"seconds", expected.seconds},
                       {"seconds_is_lower_bound", expected.at_least},
                       {"threads", thread_count()},
                       {"config", Json::parse(config.resolved())}});
  }
  print(fmt::format("{} is valid. It plays {}{} games, in {} {} on {}.\n", context.arguments.config,
                    expected.at_most ? "at most " : "", expected.games,
                    expected.at_least ? "more than" : "about", duration_text(expected.seconds),
                    threads_text(context.arguments)));
}

void run_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  const std::filesystem::path folder = arguments.folder.empty()
                                           ? "runs" / std::filesystem::path(arguments.config).stem()
                                           : std::filesystem::path(arguments.folder);
  {
    // Under MPI, rank 0 directs the run and the other ranks only play its games.
    Cluster cluster;
    if (!cluster.is_rank_0()) return serve_experiment(context.registry);
    const Config config = read_config(context.registry, config_forms(), arguments.config);
    if (arguments.threads == 0 && !usable_cores().limited_by.empty())
      log_info("playing on " + threads_text(arguments) + "; --threads sets another number");
    play_experiment(context.registry, config, {folder, arguments.allow_changed_build, &cluster});
  }
  print_report(context, folder);
  log_info("the tables are in " + folder.string());
}

void report_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  if (arguments.folder.empty() && arguments.runs.size() > 1)
    throw InputError("a joint report needs a folder of its own; name one with --out");
  if (arguments.folder.empty()) return print_report(context, arguments.runs[0]);
  join_runs(context.registry, arguments.runs, arguments.folder, arguments.anchor);
  print_report(context, arguments.folder);
  log_info("the tables are in " + arguments.folder);
}

void grade_command(const CommandContext& context) {
  analyse_run(context, [&](OpenRun& open, SolverPool& solvers, Report& report) {
    for (const auto& game : open.run.games()) {
      if (!game) continue;
      const auto& tablebase = context.registry.knowledge(game->name()).tablebase;
      if (!tablebase) continue;
      if (const auto advice = tablebase->how_to_build(*game))
        log_warning("moves whose tables are missing are not graded. " + *advice);
    }
    return grade_run(open.run, *open.plan, context.arguments.max_games, solvers, report);
  });
}

void fit_command(const CommandContext& context) {
  analyse_run(context, [&](OpenRun& open, SolverPool& solvers, Report& report) {
    return fit_run(open.run, context.arguments.max_positions,
                   context.arguments.fit_target == "solver" ? &solvers : nullptr, report);
  });
}

}  // namespace pitlab::internal
