#include <pitlab/experiments/config/openings.hpp>
#include <pitlab/experiments/store/replay.hpp>

namespace pitlab::internal {

void Replay::load(const AnyGame* rules, const GameRecord& record) {
  game = rules;
  if (game == nullptr) {
    *this = {};
    return;
  }
  start = start_state(*game, record.start);
  game->decode_moves(record.moves, moves);
  last = game->trace(start, moves, trace);
  if (record.end == "repetition" && is_player(game->mover(last))) game->end_by_repetition(last);
  const Mover mover = game->mover(last);
  bool agrees = record.ending == Ending::kByForfeit
                    ? is_player(mover) && record.half_points == 2 * seat_of(mover)
                    : mover == Mover::kNobody;
  if (agrees && mover == Mover::kNobody) {
    const Outcome outcome = game->outcome(last);
    agrees = half_points_for(outcome.winner) == record.half_points && outcome.end == record.end;
  }
  if (!agrees || std::ssize(moves) != record.plies)
    throw std::runtime_error("the moves do not lead to the stored result");
}

std::vector<AnyState> Replay::positions() const {
  std::vector<AnyState> states{start};
  for (const Move move : moves) game->play(states.emplace_back(states.back()), move);
  states.back() = last;
  return states;
}

}  // namespace pitlab::internal
