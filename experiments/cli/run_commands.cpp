// The commands that take a config or a run's folder.
#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/report/grading/fit.hpp>
#include <pitlab/experiments/report/grading/grade.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/workflow/joint.hpp>
#include <pitlab/experiments/workflow/report.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include <fmt/format.h>

#include <fstream>

namespace pitlab::internal {
namespace {

void print_report(const Invocation& call, const std::filesystem::path& folder) {
  const Reported reported = write_report(call.registry, folder, call.arguments.anchor);
  if (!call.arguments.json) return print(reported.text);
  std::ifstream json(reported.tables->path() / "summary.json");
  for (std::string chunk(1 << 16, '\0'); json.read(chunk.data(), std::ssize(chunk)).gcount() > 0;)
    print({chunk.data(), static_cast<std::size_t>(json.gcount())});
}

// For the commands that add one table to a run's.
void study_run(const Invocation& call,
               const std::function<Summary(OpenRun&, SolverPool&, Report&)>& study) {
  OpenRun open(call.registry, call.arguments.folder);
  const TableFolder out(call.arguments.folder, ".grading.lock");
  SolverPool solvers(call.registry, call.arguments.limits);
  Report report(out.path());
  const Summary summary = study(open, solvers, report);
  if (open.run.loss()) log_warning(open.run.loss()->what());
  report.commit();
  print(call.arguments.json ? summary.json : summary.text);
}

std::string threads_text(const Arguments& arguments) {
  const std::string_view limit = arguments.threads > 0 ? "" : usable_cores().limited_by;
  return fmt::format("{} thread{}{}", thread_count(), thread_count() == 1 ? "" : "s",
                     limit.empty() ? "" : fmt::format(", because of {}", limit));
}

}  // namespace

void init_command(const Invocation& call) {
  const ConfigForm& form = kind_named(call.arguments.name).form;
  const std::string file =
      call.arguments.config.empty() ? form.name + ".json" : call.arguments.config;
  if (file == "-") return print(form.starter);
  if (std::filesystem::exists(file)) throw InputError(file + " exists already; name another file");
  replace_file(file, form.starter);
  log_info(fmt::format("wrote {0}; edit it, then: pitlab run {0}", file));
}

void schema_command(const Invocation& call) {
  print(config_schema(call.registry, config_forms()) + '\n');
}

void check_command(const Invocation& call) {
  const Config config = read_config(call.registry, config_forms(), call.arguments.config);
  const Forecast expected = forecast(call.registry, config);
  if (call.arguments.json) {
    return print(json_text({{"experiment", config.experiment},
                            {"games", expected.games},
                            {"seconds", expected.seconds},
                            {"seconds_is_lower_bound", expected.at_least},
                            {"threads", thread_count()},
                            {"config", Json::parse(config.resolved())}}) +
                 '\n');
  }
  print(fmt::format("{} is valid. It plays {}{} games, in {} {} on {}.\n", call.arguments.config,
                    expected.at_most ? "at most " : "", expected.games,
                    expected.at_least ? "more than" : "about", duration_text(expected.seconds),
                    threads_text(call.arguments)));
}

void run_command(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const std::filesystem::path folder = arguments.folder.empty()
                                           ? "runs" / std::filesystem::path(arguments.config).stem()
                                           : std::filesystem::path(arguments.folder);
  {
    Cluster cluster;
    if (!cluster.is_rank_0()) return serve_experiment(call.registry);
    const Config config = read_config(call.registry, config_forms(), arguments.config);
    if (arguments.threads == 0 && !usable_cores().limited_by.empty())
      log_info("playing on " + threads_text(arguments) + "; --threads sets another number");
    play_experiment(call.registry, config, {folder, arguments.allow_changed_build, &cluster});
  }
  print_report(call, folder);
  log_info("the tables are in " + folder.string());
}

void report_command(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  if (arguments.folder.empty() && arguments.runs.size() > 1)
    throw InputError("a joint report needs a folder of its own; name one with --out");
  if (arguments.folder.empty()) return print_report(call, arguments.runs[0]);
  join_runs(call.registry, arguments.runs, arguments.folder, arguments.anchor);
  print_report(call, arguments.folder);
  log_info("the tables are in " + arguments.folder);
}

void grade_command(const Invocation& call) {
  study_run(call, [&](OpenRun& open, SolverPool& solvers, Report& report) {
    for (const auto& game : open.run.games()) {
      if (!game) continue;
      const auto& tablebase = call.registry.knowledge(game->name()).tablebase;
      if (const auto advice = tablebase ? tablebase->how_to_build(*game) : std::nullopt)
        log_warning("moves whose tables are missing are not graded. " + *advice);
    }
    return grade_run(open.run, *open.plan, call.arguments.max_games, solvers, report);
  });
}

void fit_command(const Invocation& call) {
  study_run(call, [&](OpenRun& open, SolverPool& solvers, Report& report) {
    return fit_run(open.run, call.arguments.max_positions,
                   call.arguments.label == "solver" ? &solvers : nullptr, report);
  });
}

}  // namespace pitlab::internal
