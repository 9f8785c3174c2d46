#include <pitlab/agents/parallel.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/files.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/log.hpp>
#include <pitlab/core/text.hpp>
#include <pitlab/experiments/runner/cluster.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/run.hpp>
#include <pitlab/experiments/runner/schedule.hpp>
#include <pitlab/experiments/runner/signature.hpp>
#include <pitlab/experiments/statistics/sprt.hpp>
#include <pitlab/experiments/tuning/plan.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// Finds an engine that cannot start, and builds any endgame tables while all cores are free.
void start_each_agent(const Registry& registry, const Config& config, const GameList& games) {
  std::vector<AgentConfig> agents = config.agents;
  if (config.experiment == Experiment::kTune) agents.push_back(*TunePlan(config).sample_agent());
  for (const auto& game : games) {
    for (const AgentConfig& agent : agents) {
      try {
        const auto started = registry.make_agent(*game, agent.spec);
      } catch (const InputError& error) {
        throw InputError(fmt::format("agent {}: {}", quote(agent.label), error.what()));
      }
    }
  }
}

// A folder without a run may hold other things, but none that a report could replace.
void prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  // Opening refuses a file that is no run, before a lock is made beside it.
  if (std::filesystem::exists(folder / Store::kFileName, error) &&
      !Store::for_writing(folder).stages().empty())
    return;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".csv") || name.starts_with("summary.") || name == "report.html" ||
        name == "standings.tex" || name == "tuned_agent.json" || name == "figures") {
      throw InputError(fmt::format(
          "{} holds {} but no {}, and results are never overwritten; choose another folder",
          folder.string(), name, Store::kFileName));
    }
  }
  std::filesystem::create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
}

// Returns the config of every stage.
std::vector<Config> enter_stage(Store& store, const Config& config, std::uint64_t signature,
                                const RunOptions& options) {
  const Stage wanted{resolved_json(config), program_version(), signature};
  const std::vector<Stage> stages = store.stages();
  std::vector<Config> configs;
  configs.reserve(stages.size() + 1);
  for (const Stage& stage : stages) configs.push_back(from_resolved_json(stage.config));
  if (!stages.empty()) {
    const Stage& last = stages.back();
    if (const auto changes = forbidden_changes(configs.back(), config); !changes.empty()) {
      throw InputError(fmt::format(
          "{} holds a different run:\n  {}\nOnly raising games_per_pairing or adding an agent "
          "extends a run. Choose another folder with --out.",
          options.folder.string(), join(changes, "\n  ")));
    }
    if (last.signature != signature && !options.allow_changed_build) {
      throw InputError(fmt::format(
          "the agents of this build (pitlab {}, signature {}) play differently from those that "
          "began {} (pitlab {}, signature {}). Use that build, or pass --allow-changed-build, "
          "which the run will record.",
          wanted.version, signature, options.folder.string(), last.version, last.signature));
    }
    log_info(fmt::format("resuming {}, which has {} games", options.folder.string(),
                         store.game_count()));
    if (last.config == wanted.config && last.version == wanted.version &&
        last.signature == signature)
      return configs;
  }
  store.add_stage(wanted);
  store.commit();
  configs.push_back(config);
  return configs;
}

void play_schedule(const std::vector<Config>& stages, const GameList& games, Store& store,
                   Workforce& workforce) {
  const Config& config = stages.back();
  const Schedule schedule(stages);
  Executor executor(store, workforce, experiment_keys(config.experiment).name, schedule.games());
  std::optional<SequentialTest> test;
  if (config.experiment == Experiment::kSprt) test.emplace(sprt_settings(config.settings));
  executor.play(
      0, schedule.games(), [&](std::int64_t id) { return schedule.job(id, games); },
      [&](const PairResult& pair) {
        if (!test) return true;
        test->add(pair.half_points, pair.fingerprint);
        executor.progress().set_gauge(test->gauge());
        return !test->finished();
      });
}

}  // namespace

std::string program_version() { return PITLAB_VERSION; }

void play_experiment(const Registry& registry, const Config& config, const RunOptions& options) {
  const GameList games = load_games(registry, config);
  start_each_agent(registry, config, games);
  const std::uint64_t signature = behaviour_signature(registry);
  prepare_folder(options.folder);
  const FileLock lock(options.folder / ".run.lock");
  if (!lock.try_lock())
    throw InputError("another pitlab is already writing to " + options.folder.string());
  Store store = Store::for_writing(options.folder);
  const std::vector<Config> stages = enter_stage(store, config, signature, options);

  const int threads = options.threads > 0 ? options.threads : default_threads();
  const auto workforce = options.cluster != nullptr
                             ? options.cluster->make_workforce(registry, threads)
                             : make_thread_workforce(registry, threads);
  try {
    if (config.experiment == Experiment::kTune) {
      play_tune(registry, config, *games[0], store, *workforce);
    } else {
      play_schedule(stages, games, store, *workforce);
    }
  } catch (const Interrupted&) {
    store.commit();
    log_info(fmt::format("{} games are stored in {}; the same command resumes", store.game_count(),
                         options.folder.string()));
    throw;
  }
  store.commit();
}

Forecast forecast(const Registry& registry, const Config& config, int threads) {
  constexpr double kEnoughSeconds = 0.5;
  constexpr double kMostSeconds = 3;
  const GameList games = load_games(registry, config);
  start_each_agent(registry, config, games);
  std::optional<Schedule> schedule;
  std::optional<TunePlan> plan;
  const std::int64_t count = config.experiment == Experiment::kTune
                                 ? plan.emplace(config).games()
                                 : schedule.emplace(std::vector{config}).games();
  Referee referee(registry);
  Rng rng(config.seed());
  const Stopwatch clock;
  int sampled = 0;
  try {
    const StopCondition out_of_time([&] { return clock.seconds() > kMostSeconds; });
    for (; sampled < count && (sampled < 30 || clock.seconds() < kEnoughSeconds); ++sampled) {
      const auto id = static_cast<std::int64_t>(rng.next() % count);
      referee.play(plan
                       ? plan->trial_job(*games[0], id % (2 * plan->trials()), plan->sample_agent())
                       : schedule->job(id, games));
    }
  } catch (const Interrupted&) {
    throw_if_stopped();
  }
  if (threads == 0) threads = default_threads();
  // Storing a game and tabling it take about this long, on one thread.
  constexpr double kSecondsToStore = 5e-6;
  const double seconds_a_game = clock.seconds() / std::max(sampled, 1) / threads + kSecondsToStore;
  return {count, seconds_a_game * static_cast<double>(count), threads, sampled == 0};
}

}  // namespace pitlab::internal
