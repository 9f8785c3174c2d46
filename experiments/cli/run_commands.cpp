// The commands that take a config or a run's folder.
#include <pitlab/agents/parallel.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/log.hpp>
#include <pitlab/core/progress.hpp>
#include <pitlab/experiments/analysis/fit.hpp>
#include <pitlab/experiments/analysis/grade.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/json.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/runner/run.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

void print_summary(const Invocation& call, const Summary& summary) {
  print(call.arguments.json ? summary.json : summary.text);
}

}  // namespace

void init_command(const Invocation& call) {
  const auto& names = experiment_names();
  const auto kind = std::find(names.begin(), names.end(), lower(call.arguments.name));
  if (kind == names.end())
    throw InputError(unknown_name("kind of experiment", call.arguments.name, names));
  const std::string text = starter_config(static_cast<Experiment>(kind - names.begin()));
  const std::string file = call.arguments.config.empty() ? *kind + ".json" : call.arguments.config;
  if (file == "-") return print(text);
  if (std::filesystem::exists(file)) throw InputError(file + " exists already; name another file");
  replace_file(file, text);
  log_info(fmt::format("wrote {0}; edit it, then: pitlab run {0}", file));
}

void schema_command(const Invocation& call) { print(config_schema(call.registry) + '\n'); }

void check_command(const Invocation& call) {
  const Config config = read_config(call.registry, call.arguments.config);
  const Forecast expected = forecast(call.registry, config, call.arguments.threads);
  if (call.arguments.json) {
    return print(json_text({{"experiment", experiment_keys(config.experiment).name},
                            {"games", expected.games},
                            {"seconds", expected.seconds},
                            {"seconds_is_lower_bound", expected.at_least},
                            {"threads", expected.threads},
                            {"config", Json::parse(resolved_json(config))}}) +
                 '\n');
  }
  print(fmt::format("{} is valid. It plays {}{} games, in {} {} on {} thread{}.\n",
                    call.arguments.config, config.experiment == Experiment::kSprt ? "at most " : "",
                    expected.games, expected.at_least ? "more than" : "about",
                    duration_text(expected.seconds), expected.threads,
                    expected.threads == 1 ? "" : "s"));
}

void run_command(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const std::filesystem::path folder = arguments.folder.empty()
                                           ? "runs" / std::filesystem::path(arguments.config).stem()
                                           : std::filesystem::path(arguments.folder);
  if (arguments.threads > 0) set_default_threads(arguments.threads);
  {
    Cluster cluster;
    if (!cluster.leads()) return Cluster::serve(call.registry, default_threads());
    play_experiment(call.registry, read_config(call.registry, arguments.config),
                    {folder, arguments.threads, arguments.allow_changed_build, &cluster});
  }
  print_summary(call, write_report(call.registry, folder));
  log_info("the tables are in " + folder.string());
}

void report_command(const Invocation& call) {
  print_summary(call, write_report(call.registry, call.arguments.folder));
}

void grade_command(const Invocation& call) {
  print_summary(call, grade_run(call.registry, call.arguments.folder, call.arguments.max_games,
                                call.arguments.limits));
}

void fit_command(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  print_summary(call, fit_run(call.registry, arguments.folder, arguments.label == "solver",
                              arguments.max_positions, arguments.limits));
}

}  // namespace pitlab::internal
