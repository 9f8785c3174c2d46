#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/core/text/text.hpp>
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

Experiment experiment_of(const Registry& registry, const std::vector<Config>& stages) {
  return {registry, stages, load_games(registry, stages.back()),
          kind_named(stages.back().experiment).plan(stages)};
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
  if (const auto change = last.change_of_play(next); change && !options.allow_changed_build) {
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
    const auto& carry_over = kind_named(config.experiment).form.carry_over;
    if (carry_over && configs.back().experiment == config.experiment)
      config = carry_over(configs.back(), config);
    stage.config = config.resolved();
    check_resumable(stages.back(), configs.back(), stage, config, options);
  }
  const auto identity = [](const Stage& s) {
    return std::tie(s.config, s.version, s.signature, s.signatures);
  };
  const bool is_new = stages.empty() || identity(stages.back()) != identity(stage);
  if (is_new) configs.push_back(config);
  copy_networks(config.resolved(), options.folder);
  experiment.stages = configs;
  experiment.plan = kind_named(config.experiment).plan(configs);
  writer.begin(is_new ? std::optional(stage) : std::nullopt, [&](Store& store) {
    check_old_games(store, experiment.config(), experiment.games, *experiment.plan);
  });
  if (!stages.empty())
    log_info(fmt::format("resuming {}, which has {} games", options.folder.string(),
                         writer.game_count()));
}

}  // namespace

void prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (exists(folder / kArchiveName, error) && Archive(folder / kArchiveName).format() > 0) return;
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
  experiment.start_each_agent();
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
      with_local_workers(experiment, thread_count() > 1 ? thread_count() : 0, coordinate);
    }
    writer.finish();
  } catch (const std::exception&) {
    writer.tidy_if_quick();
    log_info(fmt::format("{} games are stored in {}; the same command resumes", writer.game_count(),
                         options.folder.string()));
    throw;
  }
}

void serve_experiment(const Registry& registry) {
  Cluster::serve(
      [&](const std::vector<Config>& stages) { return experiment_of(registry, stages); });
}

Forecast forecast(const Registry& registry, const Config& config) {
  constexpr double kEnoughSeconds = 0.5;
  constexpr double kMaxSeconds = 3;
  // Storing a game and tabling it take about this long, on one thread.
  constexpr double kSecondsToStore = 3e-6;
  const Experiment experiment = experiment_of(registry, {config});
  experiment.start_each_agent();
  const std::int64_t count = experiment.plan->games();
  Referee referee(registry, config, experiment.games);
  Rng rng(config.seed);
  const Stopwatch clock;
  int sampled = 0;
  try {
    const StopCondition out_of_time([&] { return clock.seconds() > kMaxSeconds; });
    for (; sampled < count; ++sampled) {
      if (sampled >= 30 && clock.seconds() >= kEnoughSeconds) break;
      const auto id = static_cast<std::int64_t>(rng.next() % count);
      referee.play(experiment.plan->pairing(id / 2, ""), id);
    }
  } catch (const Interrupted&) {
    throw_if_stopped();
  }
  const double seconds_a_game =
      clock.seconds() / std::max(sampled, 1) / thread_count() + kSecondsToStore;
  return {count, experiment.plan->may_stop_early(), seconds_a_game * static_cast<double>(count),
          sampled == 0};
}

}  // namespace pitlab::internal
