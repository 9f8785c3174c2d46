// Internal. A signature is a digest of the moves that an agent plays against itself in a few fixed
// games. A run stores the signatures of its agents, and so notices a build that plays differently.
// Each stock game and each stock agent declares its part here. Changing a part stops stored runs
// from resuming.
#pragma once

#include <pitlab/core/options.hpp>

#include <optional>

namespace pitlab::internal {

// The games that are played for the signatures of one stock game.
struct SignatureGames {
  std::string rules;
  // Positions from which play soon reaches the endgame tables.
  std::vector<std::string> endings;
  // The value of `endgame_tables` for agents that have it: small enough to build in a moment.
  std::optional<int> table_pieces{};
  // A small rule set for solvers to play from its start. If it is empty, they play the `endings`.
  std::string solvable_rules{};
};

// The agents that play for one signature.
struct SignatureAgents {
  // The signature is called GAME.NAME. A run needs it if one of its agents has this name, or sets
  // one of the `options`.
  std::string name;
  // Together, the specs should use every option. A game leaves out any spec that it cannot load.
  std::vector<std::string> specs;
  // Added to each spec, because large tables are slow to set up.
  Settings small_memory{};
  // A solver would take too long over whole games of the usual rules.
  bool is_solver = false;
  std::vector<std::string> options{};
  // A network may fit no board but the default one, and so plays a game on that instead.
  bool needs_default_rules = false;
};

}  // namespace pitlab::internal
