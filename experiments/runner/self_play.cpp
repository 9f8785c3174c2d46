#include <pitlab/experiments/runner/self_play.hpp>

namespace pitlab::internal {

Opening SelfPlay::opening(const AnyGame& game, std::uint64_t seed) const {
  Rng rng(seed);
  Opening opening{.moves = {}, .state = game.start()};
  AnyState state = opening.state;
  Mover mover = game.mover(state);
  MoveList legal = game.legal_moves(state);
  std::vector<Move> moves;
  std::size_t kept = 0;
  for (int choices = 0; mover != Mover::kNobody;) {
    if (is_player(mover) && legal.size() > 1) {
      // Reservoir sampling makes each position equally likely, however soon the game ends.
      if (rng.below(++choices) == 0) {
        kept = moves.size();
        opening.state = state;
      }
      if (choices > start_plies) break;
    }
    game.check_length(state, std::ssize(moves));
    mover = game.advance(state, moves.emplace_back(game.random_move(state, rng)), legal);
  }
  moves.resize(kept);
  opening.moves = std::move(moves);
  opening.key = opening_key(game, opening.state);
  return opening;
}

void EpsilonGreedyAgent::new_game(std::uint64_t seed) {
  agent_.new_game(seed);
  rng_ = Rng(combine(seed, "explorer"));
}

Decision EpsilonGreedyAgent::choose(const Turn& turn) {
  Decision decision = agent_.choose(turn);
  if (decision.is_proven || rng_.uniform() >= epsilon_) return decision;
  const Move move = game_.random_move(turn.state, rng_);
  return move == decision.move ? decision : Decision{move, decision.value};
}

}  // namespace pitlab::internal
