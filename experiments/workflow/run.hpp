// Internal. Starts, resumes or extends the run in a folder.
#pragma once

#include <pitlab/experiments/config/config.hpp>

#include <filesystem>

namespace pitlab::internal {

class Cluster;

struct RunOptions {
  std::filesystem::path folder;
  bool allow_changed_build = false;
  bool overwrite = false;      // Whether to remove any run that the folder holds, and start afresh.
  Cluster* cluster = nullptr;  // Optional: the other MPI ranks.
};

// Plays and stores the games that are missing, on thread_count() threads. Throws InputError, before
// anything is written, if the config or the folder is refused.
void play_experiment(const Registry& known, const Config& config, const RunOptions& options);
// On an MPI rank other than 0, plays the games that play_experiment hands out on rank 0.
void serve_experiment(const Registry& registry);

// The size of a run, as `pitlab check` estimates it.
struct Forecast {
  std::int64_t games;
  bool at_most;  // The run may stop before it has played all the games.
  double seconds;
  bool at_least;  // Not even one sample game finished, so the run will take longer.
};

// Starts every agent, and times a sample of the run's games.
Forecast forecast(const Registry& known, const Config& config);

}  // namespace pitlab::internal
