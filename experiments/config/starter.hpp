// Internal. A starter is a commented config that `pitlab init` writes, suited to one game.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal {

class StarterGame {
 public:
  // `path` takes the place of a Python game's name, since a config names files from its own folder.
  StarterGame(const Registry& registry, std::shared_ptr<const AnyGame> game, std::string path = {});

  [[nodiscard]] const AnyGame& rules() const { return *game_; }
  // The rule set as a JSON string, less any of these options.
  [[nodiscard]] std::string quoted(std::initializer_list<std::string_view> without = {}) const;
  [[nodiscard]] bool has_alphabeta() const { return registry_.plays("alphabeta", game_->name()); }
  // The strongest that both searches have, if there is one.
  [[nodiscard]] const std::optional<std::string>& preset() const { return preset_; }
  // Lines of a config: MCTS with that preset, and a near rival that explores more.
  [[nodiscard]] std::string preset_and_rival() const;

  // How many random moves give enough variety, and yet leave the result to the agents.
  [[nodiscard]] int random_plies() const { return choices_ < 30 ? 4 : 6; }

  // Round budgets for a move, at which so many games take a few seconds.
  [[nodiscard]] double milliseconds_for(int games) const;
  [[nodiscard]] int iterations_for(int games) const;
  // A round number of games, up to `most`, that take a few seconds at so many nodes a move.
  [[nodiscard]] int games_for(int nodes, int most) const;
  // Player 1's margins as MCTS plays itself, in rising order. The game must have margins.
  [[nodiscard]] std::vector<double> sample_margins(int iterations) const;
  // Player 1's worst first move by random playouts, and the position after it as a JSON string.
  // There is none if he has no choice at the start.
  [[nodiscard]] std::optional<std::pair<std::string, std::string>> handicap() const;

 private:
  // How many iterations or nodes fit into a few seconds.
  [[nodiscard]] double affordable_nodes() const;

  const Registry& registry_;
  std::shared_ptr<const AnyGame> game_;
  std::string path_;
  std::optional<std::string> preset_;
  double choices_;
};

struct Starter {
  std::string name;  // As `pitlab init` takes it.
  std::string default_game;
  std::function<std::string(const StarterGame&)> text;
};

}  // namespace pitlab::internal
