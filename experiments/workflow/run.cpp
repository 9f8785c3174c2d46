#include <pitlab/core/text/flags.hpp>
#include <pitlab/experiments/runner/user_code.hpp>
#include <pitlab/experiments/workflow/run_folder.hpp>

#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/signature.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

std::string how_to_start_afresh() {
  return fmt::format("Choose another folder with {}, or pass {} to start afresh.",
                     argument_name("out"), switch_name("overwrite"));
}

// Returns the config with which to resume the stored run, or throws InputError.
Config config_to_resume(const Registry& registry, const std::vector<Config>& stages,
                        const Config& given, const std::filesystem::path& folder) {
  const Config& stored = stages.back();
  if (stored.has("joint"))
    throw InputError(folder.string() + " holds a joint report. " + how_to_start_afresh());
  given.raise_objections(stages);
  const ConfigForm& form = kind_named(given.experiment).form;
  Config wanted = form.inherit_from_run && stored.experiment == given.experiment
                      ? form.inherit_from_run(stored, given)
                      : given;
  const std::vector<std::string> changes = forbidden_changes(registry, form, stored, wanted);
  if (changes.empty()) return wanted;
  throw InputError(fmt::format(
      "{} holds a different run:\n  {}\nOnly raising games_per_pairing, "
      "validation_games or max_games in a tune or a training, or adding an agent, a rule set or a "
      "budget to a tournament or an analysis, extends a run. {}",
      folder.string(), fmt::join(changes, "\n  "), how_to_start_afresh()));
}

void refuse_changes(const Stage& last, const Stage& next, const RunOptions& options) {
  if (options.allow_changed_build) return;
  const std::string choices =
      fmt::format("{} Or pass {} to go on, which every report will then say.",
                  how_to_start_afresh(), switch_name("allow_changed_build"));
  if (const auto change = last.signature_mismatch(next)) {
    throw InputError(
        fmt::format("the agents of this build (pitlab {}) play differently from those that began "
                    "{} (pitlab {}): {}.\n{}",
                    next.version, options.folder.string(), last.version, *change, choices));
  }
  if (next.provenance.changes.empty()) return;
  throw InputError(fmt::format("the games in {} were played by other code:\n  {}\n{}",
                               options.folder.string(), fmt::join(next.provenance.changes, "\n  "),
                               choices));
}

// Makes `experiment` go on from the stored run, and tells `stage` what has changed since.
void resume(StoreWriter& writer, Experiment& experiment, UserCode& code, Stage& stage,
            const RunOptions& options) {
  const std::vector<Stage> stages = writer.stages();
  std::vector<Config> configs = configs_of(stages, options.folder);
  configs.push_back(
      config_to_resume(experiment.registry, configs, experiment.config(), options.folder));
  stage.config = configs.back().resolved();
  if (stage.config == stages.back().config) configs.pop_back();
  experiment.configs = configs;
  experiment.plan = kind_named(configs.back().experiment).plan(configs);
  install_format_1_check(writer.store(), experiment.config(), experiment.games, *experiment.plan);

  const Provenance& earlier = stages.back().provenance;
  const std::int64_t end = writer.end_of_games();
  if (end > 0) stage.provenance.changes = code.changes_since(earlier, writer.store(), end);
  const bool changed = !stage.provenance.changes.empty() || stages.back().signature_mismatch(stage);
  stage.provenance.first_game = changed ? end : earlier.first_game;
  refuse_changes(stages.back(), stage, options);
}

// Opens the store for this config and code, adding a stage if either differs from the last one.
void enter_stage(StoreWriter& writer, Experiment& experiment, UserCode& code, Stage stage,
                 const RunOptions& options) {
  const std::vector<Stage> stages = writer.stages();
  if (stages.empty()) {
    experiment.config().raise_objections();
  } else {
    resume(writer, experiment, code, stage, options);
  }
  stage.provenance.code = code.digests();
  const auto identity = [](const Stage& s) {
    return std::tie(s.config, s.version, s.signature, s.signatures, s.provenance.code);
  };
  const bool is_new = stages.empty() || identity(stages.back()) != identity(stage) ||
                      !stage.provenance.changes.empty();
  if (is_new) check_writable(options.folder / kArchiveName);
  copy_inputs(experiment.registry, experiment.config(), options.folder);
  writer.begin(is_new ? std::optional(stage) : std::nullopt);
  if (!stages.empty())
    log_info(fmt::format("resuming {}, which has {} games", options.folder.string(),
                         writer.game_count()));
}

}  // namespace

Experiment experiment_of(const Registry& registry, const std::vector<Config>& configs) {
  return {registry, configs, load_games(registry, configs.back()),
          kind_named(configs.back().experiment).plan(configs)};
}

void play_experiment(const Registry& known, const Config& config, const RunOptions& options) {
  const Registry registry = with_python_files(known, config);
  if (options.overwrite || !exists(options.folder / kArchiveName)) config.raise_objections();
  Experiment experiment = experiment_of(registry, {config});
  UserCode code(experiment);
  experiment.check_user_games();
  experiment.check_agents_start();
  const Signatures signatures = signatures_of(experiment);
  Stage stage{config.resolved(), program_version(), combined_signature(signatures), signatures,
              fmt::format("{:%F %T}", fmt::gmtime(std::time(nullptr)))};
  stage.provenance.warnings = config.warnings;
  prepare_folder(options.folder, config, options.overwrite);
  StoreWriter writer(options.folder, [&] {
    if (options.overwrite) clear_folder(options.folder);
  });
  enter_stage(writer, experiment, code, stage, options);
  const auto coordinate = [&, threads = thread_count()](WorkerPool& pool) {
    Executor executor(experiment, writer, pool, threads);
    experiment.plan->play(executor);
  };
  try {
    if (options.cluster != nullptr && !options.cluster->alone()) {
      options.cluster->with_workers(experiment, signatures, code, coordinate);
    } else {
      // If there is to be only one thread, the coordinator plays the games itself.
      const int other_threads = thread_count() > 1 ? thread_count() : 0;
      with_local_workers(experiment, other_threads, coordinate);
    }
    writer.finish();
  } catch (const std::exception&) {
    writer.finish_if_small();
    log_info(fmt::format("{} games are stored in {}; the same command resumes", writer.game_count(),
                         options.folder.string()));
    throw;
  }
}

void serve_experiment(const Registry& registry) {
  Cluster::serve(
      [&](const std::vector<Config>& configs) { return experiment_of(registry, configs); });
}

}  // namespace pitlab::internal
