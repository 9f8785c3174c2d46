// Internal. What a game's module gives the commands and the experiments. Any part may be missing.
#pragma once

#include <pitlab/agents/solver.hpp>

#include <functional>
#include <memory>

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

// The games from which the agents' signatures are made. Runs store those, so a change here would
// stop them from resuming.
struct SignatureGames {
  std::string rules;
  std::vector<std::string> endings;  // Positions from which play soon reaches the tables.
  int table_pieces = 0;              // Few enough to build in a moment.
  // What goes into the one signature of format 1: `rules`, and these as `perfect` plays them.
  bool in_format_1 = false;
  std::string perfect_rules_in_format_1{};
};

struct Knowledge {
  using SolverFactory = std::function<std::unique_ptr<Solver>(const AnyGame&, const SolverLimits&)>;

  SolverFactory make_solver;
  // Whether the game is solved from its start in about a second.
  std::function<bool(const AnyGame&)> solves_quickly;
  std::function<MatchSolution(const AnyGame&, const SolverLimits&)> solve_match;
  std::function<std::vector<EndingCounts>(const AnyGame&, int pieces, const SolverLimits&)>
      count_endings;
  std::optional<SignatureGames> signature;
};

}  // namespace pitlab::internal
