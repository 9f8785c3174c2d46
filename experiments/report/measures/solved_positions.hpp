// Internal. Keeps the exact values that a run's reports and grades have read from a game's tables.
// Tables are large, and may later be deleted or be on another machine.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <filesystem>
#include <mutex>
#include <unordered_map>

namespace pitlab::internal {

class SolvedPositions {
 public:
  // Adds the values that a run's folder holds. Throws Damage.
  void load(const std::filesystem::path& folder);
  // Adds these values to those of the folder, if any are new to it.
  void save(const std::filesystem::path& folder);

  // The game's solver. If that relies on tables, what it finds is kept here, and what it cannot
  // find is looked up here. This object must outlive it, and may serve several threads.
  std::unique_ptr<Solver> make_solver(const Registry& registry, const AnyGame& game,
                                      const SolverLimits& limits);

 private:
  class Remembering;

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, int> values_;  // By a hash of the rule set, position and move.
};

}  // namespace pitlab::internal
