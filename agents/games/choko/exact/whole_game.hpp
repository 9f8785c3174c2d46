// Internal. The commands that build, count and export Choko's tables.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::choko {

// The most sticks whose small tables fit.
int small_sticks_within(std::size_t memory_mb);

// Throws InputError, naming what was wanted, if the game's start has no table.
void require_tabled_rules(const AnyGame& game, const std::string& wanted);
// The command and its cost. Nothing if every table is small, or in the cache.
std::optional<std::string> how_to_build(const AnyGame& game);

class ChokoTablebase final : public Tablebase {
 public:
  [[nodiscard]] std::vector<EndingCounts> count_endings(
      const AnyGame& game, int pieces, const TableBuildOptions& options) const override;
  [[nodiscard]] WholeSolution solve_whole(const AnyGame& game,
                                          const TableBuildOptions& options) const override;
  // Writes the counts; for the game of twelve sticks the book too, and the suite unless tables were
  // discarded.
  void export_solution(const Registry& registry, const AnyGame& game,
                       const std::string& folder) const override;
  [[nodiscard]] Verification verify(const AnyGame& game, std::uint64_t seed,
                                    std::size_t memory_mb) const override;
  [[nodiscard]] std::optional<std::string> how_to_build(const AnyGame& game) const override;
  [[nodiscard]] std::vector<SuitePosition> suite(const AnyGame& game) const override;
};

}  // namespace pitlab::internal::choko
