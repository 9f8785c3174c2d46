// An agent for any game: flat Monte Carlo search, which plays the move whose playouts score best.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/core/playout.hpp>

#include <limits>

template <pitlab::Game G>
class FlatMonteCarlo {
 public:
  static pitlab::Description describe() {
    return {"flat",
            "Flat Monte Carlo search.",
            {pitlab::Option::integer("playouts", 20, 1, 1e6, "playouts for each move")}};
  }

  FlatMonteCarlo(const G& game, const pitlab::Options& options)
      : game_(game), playouts_(options.integer("playouts")) {}

  void new_game(std::uint64_t seed) { rng_ = pitlab::Rng(seed); }

  pitlab::Decision choose(const typename G::State& position) {
    // In a game of several rounds, the search sees only the current round.
    const auto& rules = pitlab::search_rules(game_);
    const auto state = pitlab::search_state(game_, position);
    pitlab::MoveList moves;
    rules.legal_moves(state, moves);
    pitlab::Decision decision;
    std::int64_t best = std::numeric_limits<std::int64_t>::min();
    for (const pitlab::Move move : moves) {
      auto next = state;
      rules.play(next, move);
      std::int64_t total = 0;
      for (std::int64_t i = 0; i < playouts_; ++i)
        total += sign_of(rules.mover(state)) * pitlab::playout(rules, next, rng_);
      if (total > best) {
        best = total;
        decision.move = move;
      }
    }
    decision.nodes = playouts_ * moves.size();
    return decision;
  }

 private:
  const G& game_;
  std::int64_t playouts_;
  pitlab::Rng rng_;
};
