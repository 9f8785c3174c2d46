// Internal. Starts, resumes or extends the run in a folder.
#pragma once

#include <pitlab/experiments/config/config.hpp>

#include <filesystem>

namespace pitlab::internal {

class Cluster;

struct RunOptions {
  std::filesystem::path folder;
  bool allow_changed_build = false;
  Cluster* cluster = nullptr;
};

// Makes it if need be. One without a run may hold other things, but none that a report could
// replace; otherwise this throws InputError.
void prepare_folder(const std::filesystem::path& folder);

// Plays and stores the games that are missing, on thread_count() threads; one means the caller's.
// Whatever is refused is an InputError, thrown before anything is written.
void play_experiment(const Registry& registry, const Config& config, const RunOptions& options);
// What the other ranks of a cluster do meanwhile.
void serve_experiment(const Registry& registry);

struct Forecast {
  std::int64_t games;
  bool at_most;  // It may stop early.
  double seconds;
  bool at_least;  // The sample games were cut short, so the run will take longer.
};

// Starts every agent, and times a few games.
Forecast forecast(const Registry& registry, const Config& config);

}  // namespace pitlab::internal
