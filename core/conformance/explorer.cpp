#include <pitlab/core/conformance/explorer.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

Explorer::Position Explorer::after(const Position& position, Move move) {
  throw_if_stopped();
  look_at(position);
  Position next{position.state, static_cast<int>(steps_.size())};
  game.play(next.state, move);
  steps_.push_back({position.last_step, move});
  look_at(next);
  return next;
}

Move Explorer::random_move(const Position& position) {
  look_at(position);
  const MoveList legal = game.legal_moves(position.state);
  if (is_player(game.mover(position.state))) return legal[rng.below(legal.size())];
  const Move move = game.random_move(position.state, rng);
  if (!legal.contains(move)) fail(position, "`chance_move` gives a move that is not legal");
  return move;
}

std::vector<Explorer::Position> Explorer::random_game(std::span<const Move> wanted) {
  std::vector<Position> positions{{game.start()}};
  for (std::size_t ply = 0; !is_over(positions.back()); ++ply) {
    const Position& last = positions.back();
    look_at(last);
    game.check_length(last.state, static_cast<std::int64_t>(ply));
    const bool follows = ply < wanted.size() && game.legal_moves(last.state).contains(wanted[ply]);
    positions.push_back(after(last, follows ? wanted[ply] : random_move(last)));
  }
  return positions;
}

std::vector<Move> Explorer::moves_to(const Position& position) const {
  std::vector<Move> moves;
  for (int step = position.last_step; step >= 0; step = steps_[step].previous)
    moves.push_back(steps_[step].move);
  std::ranges::reverse(moves);
  return moves;
}

std::string Explorer::route_to(const Position& position) const {
  constexpr std::size_t kMaxShown = 1000;
  const std::vector<Move> moves = moves_to(position);
  if (moves.empty()) return "the start";
  if (moves.size() <= kMaxShown) return fmt::format("after the moves '{}'", game.moves_text(moves));
  return fmt::format("after {} moves that begin '{}'", moves.size(),
                     game.moves_text(std::span(moves).first(50)));
}

std::string Explorer::describe(const Position& position) const {
  return fmt::format("the position '{}' ({})", game.position_text(position.state),
                     route_to(position));
}

void Explorer::fail(const Position& position, const std::string& breach) const {
  throw Breach(fmt::format("the game's code is at fault in {}: {}", describe(position), breach));
}

int Explorer::final_value(const AnyState& state) const {
  return static_cast<int>(game.margin(state).value_or(result_of(game.outcome(state))));
}

}  // namespace pitlab::internal
