// Internal. What pitlab knows about one game beyond its rules. The game's module fills in the
// members that it has, and leaves the others empty.
#pragma once

#include <pitlab/agents/signature.hpp>
#include <pitlab/agents/solver.hpp>

namespace pitlab::internal {

class Tablebase;

// The result of a match of rounds under perfect play, when there is no round limit.
struct MatchSolution {
  // One way in which a round can start, and the result from there.
  struct Start {
    bool first_round;
    int owned;          // Player 1's holes.
    int starter;        // The player who moves first: 1 or 2.
    int best_margin;    // Player 1's margin in the round if both play for the largest one.
    int margin;         // Player 1's margin in the round if both play to win the match.
    double first_wins;  // The probability that player 1 wins the match from this start.
    double second_wins;
  };

  double value = 0;  // first_wins - second_wins.
  // The probabilities of the match's three outcomes. Drawing lots is the only source of chance.
  double first_wins = 0;
  double second_wins = 0;
  double never_ends = 0;
  // Whether playing every round for the largest margin is proven optimal for both players.
  bool margin_play_is_optimal = false;
  std::vector<Start> starts;  // The first round, then every later start.
};

struct Knowledge {
  SolverFactory make_solver;
  std::uint64_t solver_nodes = SolverLimits().nodes;  // The solver's default budget.
  // Says whether the solver answers for the game's start within about a second.
  std::function<bool(const AnyGame&)> solves_quickly;
  // Solves a whole match, where the solver values single rounds.
  std::function<MatchSolution(const AnyGame&, const SolverLimits&)> solve_match;
  // The positions in which player 1 starts round two, with one hole, two holes and so on.
  std::function<std::vector<AnyState>(const AnyGame&)> second_round_starts;
  std::shared_ptr<const Tablebase> tablebase;
  // For a preset such as `strong-2`, gives the name of the shipped network that `network=strong-2`
  // stands for under a rule set.
  std::map<std::string, std::function<std::string(const AnyGame&)>> preset_networks;
  // The games that show whether a build plays differently. Only the stock games have them.
  std::optional<SignatureGames> signature;
};

}  // namespace pitlab::internal
