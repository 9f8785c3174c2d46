#include <pitlab/core/adapter/game_adapter.hpp>

#include <stdexcept>

namespace pitlab::internal {

void throw_illegal_move(const AnyGame& game, const AnyState& state, Move move) {
  throw std::runtime_error("the move " + game.move_text(move) + " is illegal in '" +
                           game.position_text(state) + "'");
}

}  // namespace pitlab::internal
