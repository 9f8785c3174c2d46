// The commands that take a config or a run's folder.
#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/workflow/grading.hpp>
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

void print_summary(const CommandContext& context, const Summary& summary) {
  print(context.arguments.json ? summary.json : summary.text);
}

}  // namespace

std::string CommandContext::threads_text() const {
  const std::string_view limit = arguments.threads > 0 ? "" : usable_cores().limited_by;
  return fmt::format("{} thread{}{}", thread_count(), thread_count() == 1 ? "" : "s",
                     limit.empty() ? "" : fmt::format(", because of {}", limit));
}

void init_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  const std::vector<Starter> all = starters();
  const auto starter = std::ranges::find(all, lower(arguments.name), &Starter::name);
  if (starter == all.end()) {
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &Starter::name);
    throw InputError(unknown_name("kind of experiment", arguments.name, names));
  }
  const std::filesystem::path file =
      arguments.config.empty() ? starter->name + ".json" : arguments.config;
  if (exists(file)) throw InputError(file.string() + " exists already; name another file");
  const Spec game = Spec::parse(arguments.game.empty() ? starter->default_game : arguments.game);
  const std::filesystem::path folder = file.parent_path();
  const std::string path =
      is_python_file(game.name) ? proximate(game.name, absolute(file).parent_path()).string() : "";
  const std::string text =
      starter->text({context.registry, context.registry.load_game(game), path});
  // Some kinds refuse some rules, and it is kinder to hear that before editing the file.
  parse_config(context.registry, config_forms(), text, "the starter", folder).raise_objections();
  if (file == "-") return print(text);
  replace_file(file, text);
  log_info(fmt::format("wrote {0}; edit it, then: pitlab run {0}", file.string()));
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
  const Arguments& arguments = context.arguments;
  print_summary(context, grade_folder(context.registry, arguments.folder, arguments.limits,
                                      arguments.max_games));
}

void fit_command(const CommandContext& context) {
  const Arguments& arguments = context.arguments;
  print_summary(context, fit_folder(context.registry, arguments.folder, arguments.limits,
                                    arguments.max_positions, arguments.fit_target == "solver"));
}

}  // namespace pitlab::internal
