// Internal. What a game's module gives the commands and the experiments. Any part may be missing.
#pragma once

#include <pitlab/agents/solver.hpp>

#include <functional>
#include <map>
#include <memory>

namespace pitlab {
class Registry;
}

namespace pitlab::internal {

// A match of rounds without a round limit, under perfect play.
struct MatchSolution {
  struct Start {
    bool first_round;
    int owned;
    int starter;
    int best_margin;  // With both playing for the margin.
    int margin;       // Under the strategies found.
    double first_wins;
    double second_wins;
  };

  double value = 0;  // Player 1's chance of winning less player 2's.
  double first_wins = 0;
  double second_wins = 0;
  double never_ends = 0;
  // Whether playing every round for the largest margin is proven optimal for both.
  bool margin_play_is_optimal = false;
  std::vector<Start> starts;  // The first round, then every later start.
};

// The positions in which the mover and his opponent have so many pieces, by the mover's result.
struct EndingCounts {
  int mover = 0;
  int opponent = 0;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  int longest = 0;  // The greatest distance.
};

// How tables that may be large are to be built.
struct TableWork {
  std::optional<std::size_t> memory_mb;  // By default, most of the machine's.
  bool discard = false;                  // Whether to delete those that are no longer needed.
};

struct WholeSolution {
  int value = 0;
  std::int64_t tables = 0;
  std::int64_t positions = 0;  // Symmetric ones are counted apart.
  std::string folder;
};

struct Verification {
  std::int64_t tables = 0;
  std::int64_t whole_tables = 0;  // The others were sampled.
  std::int64_t checked = 0;
  std::int64_t wrong = 0;           // Entries, and damaged files.
  std::vector<std::string> faults;  // The first few.
};

struct SuitePosition {
  std::string phase;
  AnyState state;
  std::map<Move, int> results;  // For the mover: 1, 0 or -1.
};

// The games from which the agents' signatures are made. Runs store those, so a change here would
// stop them from resuming.
struct SignatureGames {
  std::string rules;
  std::vector<std::string> endings;  // Positions from which play soon reaches the tables.
  // Few enough to build in a moment. Without it, neither tables nor presets are signed.
  std::optional<int> table_pieces{};
  // What goes into the one signature of format 1: `rules`, and these as `perfect` plays them.
  bool in_format_1 = false;
  std::string perfect_rules_in_format_1{};
  std::string perfect_rules{};  // If given, `perfect` plays whole games of these, not the endings.
};

struct Knowledge {
  using SolverFactory = std::function<std::unique_ptr<Solver>(const AnyGame&, const SolverLimits&)>;

  SolverFactory make_solver;
  // Whether the game is solved from its start in about a second.
  std::function<bool(const AnyGame&)> solves_quickly;
  std::function<MatchSolution(const AnyGame&, const SolverLimits&)> solve_match;
  std::function<std::vector<EndingCounts>(const AnyGame&, int pieces, const TableWork&)>
      count_endings;
  std::function<WholeSolution(const AnyGame&, const TableWork&)> solve_whole;
  // Writes the data that ships, from a whole solution, into a folder.
  std::function<void(const Registry&, const AnyGame&, const std::string&)> export_solution;
  std::function<Verification(const AnyGame&, std::uint64_t seed, std::size_t memory_mb)>
      verify_tables;
  // What would let the solver value more positions, if anything.
  std::function<std::optional<std::string>(const AnyGame&)> how_to_build;
  std::function<std::vector<SuitePosition>(const AnyGame&)> suite;
  // The name of the shipped network that suits a rule set.
  std::function<std::string(const AnyGame&)> strong_network;
  std::optional<SignatureGames> signature;
};

}  // namespace pitlab::internal
