// Making agents and playing them.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <gtest/gtest.h>

#include "support/games.hpp"

namespace pitlab::test {

inline const Registry& stock() {
  static const Registry registry = stock_registry();
  return registry;
}

inline std::shared_ptr<const AnyGame> game_of(std::string_view text) {
  return stock().load_game(Spec::parse(text));
}

inline std::unique_ptr<Agent> agent_of(const AnyGame& game, std::string_view text,
                                       std::uint64_t seed = 1) {
  // Tests combine options at random, so some are inactive.
  auto agent = stock().make_unchecked_agent(game, Spec::parse(text));
  agent->new_game(seed);
  return agent;
}

inline Decision decide(Agent& agent, const AnyState& state, std::optional<Budget> budget = {}) {
  return agent.choose({state, state, {}, budget});
}

inline std::string chosen_move(const char* game_text, const char* position,
                               const std::string& agent, std::uint64_t seed = 1) {
  const auto game = game_of(game_text);
  const AnyState state = game->parse_position(position);
  return game->move_text(decide(*agent_of(*game, agent, seed), state).move);
}

struct PlayedGame {
  std::vector<Move> moves;
  std::uint64_t nodes = 0;
  AnyState last;
};

// Checks every move, and every line that an agent expects, against the rules.
inline PlayedGame play_game(const AnyGame& game, const AnyState& start, Agent& first,
                            Agent& second) {
  PlayedGame played{{}, 0, start};
  Rng lots(1);
  for (Mover mover; (mover = game.mover(played.last)) != Mover::kNobody;) {
    Agent& agent = mover == Mover::kFirst ? first : second;
    const Decision decision = is_player(mover) ? agent.choose({played.last, start, played.moves})
                                               : Decision{game.random_move(played.last, lots)};
    EXPECT_TRUE(decision.line.empty() || decision.line[0] == decision.move);
    AnyState expected = played.last;
    game.play_moves(expected, game.moves_text(decision.line));
    game.play_moves(played.last, game.move_text(decision.move));
    played.moves.push_back(decision.move);
    played.nodes += decision.nodes;
  }
  return played;
}

// The agent's share of the points, taking each seat in turn.
inline double score_against(const AnyGame& game, const std::string& agent,
                            const std::string& opponent, int games) {
  double points = 0;
  for (int i = 0; i < games; ++i) {
    std::array seats{agent_of(game, agent, i), agent_of(game, opponent, games + i)};
    if (i % 2 == 1) std::swap(seats[0], seats[1]);
    const int winner =
        game.outcome(play_game(game, game.start(), *seats[0], *seats[1]).last).winner;
    points += winner == 0 ? 0.5 : static_cast<double>(winner == 1 + i % 2);
  }
  return points / games;
}

// Each setting with a chance of one half, and a comma before it.
inline std::string some_of(const std::vector<std::string>& settings, Rng& rng) {
  std::string text;
  for (const std::string& setting : settings) text += rng.below(2) == 0 ? "" : "," + setting;
  return text;
}

}  // namespace pitlab::test
