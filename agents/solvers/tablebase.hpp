// Internal. The interface through which commands build and check a game's retrograde tablebase.
#pragma once

#include <pitlab/core/any_game.hpp>

#include <map>

namespace pitlab {
class Registry;
}

namespace pitlab::internal {

// Counts the positions in which the mover and the opponent have these numbers of pieces, by the
// mover's result.
struct EndingCounts {
  int mover = 0;
  int opponent = 0;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  int longest = 0;  // The most plies to the next capture in any won or lost position.
};

struct TableBuildOptions {
  std::optional<std::size_t> memory_mb;  // By default, most of the machine's memory.
  bool discard = false;                  // Whether to delete a table once no later one needs it.
};

struct WholeGameSolution {
  int value = 0;  // The start position's value for player 1: 1, 0 or -1.
  std::int64_t tables = 0;
  std::int64_t positions = 0;  // Symmetric positions are counted separately.
  std::string folder;          // Where the tables are stored.
};

struct Verification {
  std::int64_t tables = 0;
  std::int64_t whole_tables = 0;    // Tables checked at every position; the rest were sampled.
  std::int64_t checked = 0;         // The number of positions checked.
  std::int64_t wrong = 0;           // Wrong entries and damaged files.
  std::vector<std::string> faults;  // Descriptions of the first few errors.
};

// A position of a test suite, with the exact result of each legal move.
struct SuitePosition {
  std::string phase;
  AnyState state;
  std::map<Move, int> results;  // For the mover: 1, 0 or -1.
};

// Each method throws InputError for a rule set that it cannot handle.
class Tablebase {
 public:
  virtual ~Tablebase() = default;

  // Builds the tables of up to `pieces` pieces, and counts their positions.
  [[nodiscard]] virtual std::vector<EndingCounts> count_endings(
      const AnyGame& game, int pieces, const TableBuildOptions& options) const = 0;
  // Builds every table that the cache lacks.
  [[nodiscard]] virtual WholeGameSolution solve_whole_game(
      const AnyGame& game, const TableBuildOptions& options) const = 0;
  // After solve_whole_game, writes the files that ship in data/ into `folder`.
  virtual void export_solution(const Registry& registry, const AnyGame& game,
                               const std::string& folder) const = 0;
  // Checks the tables in the cache against the rules. `seed` picks the samples of large tables.
  [[nodiscard]] virtual Verification verify(const AnyGame& game, std::uint64_t seed,
                                            std::size_t memory_mb) const = 0;
  // If tables are missing that could be built, names the command that builds them and its cost.
  [[nodiscard]] virtual std::optional<std::string> how_to_build(const AnyGame& game) const = 0;
  // Returns the test positions that ship with pitlab.
  [[nodiscard]] virtual std::vector<SuitePosition> suite(const AnyGame& game) const = 0;
};

}  // namespace pitlab::internal
