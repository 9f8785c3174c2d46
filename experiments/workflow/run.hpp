// Internal. Starts, resumes or extends the run in a folder.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

#include <filesystem>

namespace pitlab::internal {

class Cluster;

struct RunOptions {
  std::filesystem::path folder;
  bool allow_changed_build = false;
  bool overwrite = false;      // Whether to remove any run that the folder holds, and start afresh.
  Cluster* cluster = nullptr;  // Optional: the other MPI ranks.
};

// Takes the config of each of a run's stages, oldest first.
Experiment experiment_of(const Registry& registry, const std::vector<Config>& configs);
// Plays and stores the games that are missing, on thread_count() threads. Throws InputError, before
// anything is written, if the config or the folder is refused.
void play_experiment(const Registry& known, const Config& config, const RunOptions& options);
// On an MPI rank other than 0, plays the games that play_experiment hands out on rank 0.
void serve_experiment(const Registry& registry);

}  // namespace pitlab::internal
