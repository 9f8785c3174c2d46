// Internal. Keeps the exact values that a run's reports and grades might not find again: tables may
// later be deleted or be on another machine, and a later search may have a smaller budget.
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

  // The game's solver. If that relies on tables or `may_give_up`, what it finds is kept here, and
  // what it cannot find is looked up among the values that were loaded. This object must outlive
  // it, and may serve several threads.
  std::unique_ptr<Solver> make_solver(const Registry& registry, const AnyGame& game,
                                      const SolverLimits& limits, bool may_give_up);

 private:
  class Remembering;

  std::mutex mutex_;
  // Both are by a hash of the rule set, position and move. New values are not looked up until they
  // are saved, so that no answer depends on how far another thread has got.
  std::unordered_map<std::uint64_t, int> values_;
  std::unordered_map<std::uint64_t, int> found_;
};

}  // namespace pitlab::internal
