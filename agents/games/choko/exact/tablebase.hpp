// Internal. Implements the commands that build, count, verify and export Choko's endgame tables.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::choko {

// The most sticks, up to kSmallTableSticks, for which all endings fit in this much memory.
int small_sticks_within(std::size_t memory_mb);

// Throws InputError, naming `feature`, if no table can exist for the game's starting position.
void require_table_support(const AnyGame& game, const std::string& feature);

class ChokoTablebase final : public Tablebase {
 public:
  [[nodiscard]] std::vector<EndingCounts> count_endings(
      const AnyGame& game, int pieces, const TableBuildOptions& options) const override;
  [[nodiscard]] WholeGameSolution solve_whole_game(const AnyGame& game,
                                                   const TableBuildOptions& options) const override;
  // Writes the counts. For twelve sticks it adds the book, and the suite if no table is missing.
  void export_solution(const Registry& registry, const AnyGame& game,
                       const std::string& folder) const override;
  [[nodiscard]] Verification verify(const AnyGame& game, std::uint64_t seed,
                                    std::size_t memory_mb) const override;
  [[nodiscard]] std::optional<std::string> how_to_build(const AnyGame& game) const override;
  [[nodiscard]] std::vector<SuitePosition> suite(const AnyGame& game) const override;
};

}  // namespace pitlab::internal::choko
