#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/signature.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

Experiment experiment_of(const Registry& registry, const std::vector<Config>& configs) {
  return {registry, configs, load_games(registry, configs.back()),
          kind_named(configs.back().experiment).plan(configs)};
}

void check_resumable(const Stage& last, const Config& stored, const Stage& next,
                     const Config& wanted, const RunOptions& options) {
  if (stored.has("joint"))
    throw InputError(options.folder.string() +
                     " holds a joint report; choose another folder with --out");
  if (const auto changes = forbidden_changes(kind_named(wanted.experiment).form, stored, wanted);
      !changes.empty()) {
    throw InputError(fmt::format(
        "{} holds a different run:\n  {}\nOnly raising games_per_pairing or validation_games, or "
        "adding an agent or a rule set, extends a run. Choose another folder with --out.",
        options.folder.string(), fmt::join(changes, "\n  ")));
  }
  if (const auto change = last.signature_mismatch(next); change && !options.allow_changed_build) {
    throw InputError(
        fmt::format("the agents of this build (pitlab {}) play differently from those that began "
                    "{} (pitlab {}): {}. Use "
                    "that build, or pass --allow-changed-build, which the run will record.",
                    next.version, options.folder.string(), last.version, *change));
  }
}

// Opens the store for this config and build, adding a stage if either differs from the last one.
void enter_stage(StoreWriter& writer, Experiment& experiment, Stage stage,
                 const RunOptions& options) {
  Config config = experiment.config();
  const std::vector<Stage> stages = writer.stages();
  std::vector<Config> configs = configs_of(stages, options.folder);
  if (!stages.empty()) {
    const auto& inherit_from_run = kind_named(config.experiment).form.inherit_from_run;
    if (inherit_from_run && configs.back().experiment == config.experiment)
      config = inherit_from_run(configs.back(), config);
    stage.config = config.resolved();
    check_resumable(stages.back(), configs.back(), stage, config, options);
  }
  const auto identity = [](const Stage& s) {
    return std::tie(s.config, s.version, s.signature, s.signatures);
  };
  const bool is_new = stages.empty() || identity(stages.back()) != identity(stage);
  if (is_new) configs.push_back(config);
  copy_networks(config.resolved(), options.folder);
  experiment.configs = configs;
  experiment.plan = kind_named(config.experiment).plan(configs);
  if (!stages.empty())
    install_format_1_check(writer.store(), experiment.config(), experiment.games, *experiment.plan);
  writer.begin(is_new ? std::optional(stage) : std::nullopt);
  if (!stages.empty())
    log_info(fmt::format("resuming {}, which has {} games", options.folder.string(),
                         writer.game_count()));
}

}  // namespace

void prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (exists(folder / kArchiveName, error) && !Archive(folder / kArchiveName).empty()) return;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".csv") || name.starts_with("summary.") || name == "report.html" ||
        name == "standings.tex" || name.ends_with("_agent.json") || name == "figures" ||
        name == "network.safetensors" || name == kJournalName) {
      throw InputError(
          fmt::format("{} holds {}, but its {} is missing or damaged, and results are never "
                      "overwritten; choose another folder",
                      folder.string(), name, kArchiveName));
    }
  }
  create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
}

void play_experiment(const Registry& registry, const Config& config, const RunOptions& options) {
  Experiment experiment = experiment_of(registry, {config});
  experiment.check_agents_start();
  const Signatures signatures = signatures_of(experiment);
  const Stage stage{config.resolved(), program_version(), combined_signature(signatures),
                    signatures, fmt::format("{:%F %T}", fmt::gmtime(std::time(nullptr)))};
  prepare_folder(options.folder);
  StoreWriter writer(options.folder);
  enter_stage(writer, experiment, stage, options);
  const auto coordinate = [&](WorkerPool& pool) {
    Executor executor(experiment, writer, pool);
    experiment.plan->play(executor);
  };
  try {
    if (options.cluster != nullptr && !options.cluster->alone()) {
      options.cluster->with_workers(experiment, signatures, coordinate);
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

Forecast forecast(const Registry& registry, const Config& config) {
  constexpr double kEnoughSeconds = 0.5;
  constexpr double kMaxSeconds = 3;
  constexpr int kEnoughGames = 30;
  // Storing a game and writing its rows of the report take about this long, on one thread.
  constexpr double kSecondsToStore = 3e-6;
  const Experiment experiment = experiment_of(registry, {config});
  experiment.check_agents_start();
  const std::int64_t count = experiment.plan->games();
  Referee referee(registry, config, experiment.games);
  Rng rng(config.seed);
  const Stopwatch clock;
  int finished = 0;
  try {
    const StopCondition out_of_time([&] { return clock.seconds() > kMaxSeconds; });
    for (; finished < count; ++finished) {
      if (finished >= kEnoughGames && clock.seconds() >= kEnoughSeconds) break;
      const auto id = static_cast<std::int64_t>(rng.next() % count);
      referee.play(experiment.plan->pairing(id / 2, /*note=*/""), id);
    }
  } catch (const Interrupted&) {
    throw_if_stopped();
  }
  const double seconds_a_game =
      clock.seconds() / std::max(finished, 1) / thread_count() + kSecondsToStore;
  return {.games = count,
          .at_most = experiment.plan->may_stop_early(),
          .seconds = seconds_a_game * static_cast<double>(count),
          .at_least = finished == 0};
}

}  // namespace pitlab::internal
