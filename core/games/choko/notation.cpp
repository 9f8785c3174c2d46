// Choko's notation. A position is the ranks from 5 to 1, the pieces in each hand and the mover. The
// flags `forced` and `removing` restrict the mover; `moved` says that a step or jump has been made.
#include <pitlab/core/games/choko/choko.hpp>
#include <pitlab/core/games/common/notation.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

std::string square_text(int square) {
  return {static_cast<char>('a' + square % choko::kRankStride),
          static_cast<char>('1' + square / choko::kRankStride)};
}

// Swaps "mine" and "theirs" if player 2 is to move. This converts between the mover's view and a
// view in which "mine" is player 1's, in either direction.
Choko::State swap_sides_if_second(Choko::State state) {
  if (state.side == Mover::kSecond) {
    std::swap(state.mine, state.theirs);
    std::swap(state.my_hand, state.their_hand);
  }
  return state;
}

void read_sticks(PositionReader& reader, Choko::State& by_seat) {
  const std::string board = reader.field("the board");
  const auto ranks = split(board, '/');
  if (ranks.size() != 5) reader.fail("the board must be five ranks with '/' between");
  for (int rank = 0; rank < 5; ++rank) {
    const std::string_view holes = ranks[4 - rank];
    if (holes.size() != 5 || holes.find_first_not_of("xo.") != std::string_view::npos) {
      reader.fail(
          fmt::format("rank {} must be five of x, o and '.', not {}", rank + 1, quote(holes)));
    }
    for (int file = 0; file < 5; ++file) {
      const choko::Bitboard bit = 1U << choko::square_at(file, rank);
      if (holes[file] == 'x') by_seat.mine |= bit;
      if (holes[file] == 'o') by_seat.theirs |= bit;
    }
  }
}

}  // namespace

std::string Choko::move_text(Move move) {
  if (move == choko::kPass) return "pass";
  const choko::MoveEffect effect = choko::kMoveEffects[move];
  if ((effect.mine | effect.theirs) == 0) return {};
  const int square = move % 32;
  if (effect.mine == 0) return 'x' + square_text(square);
  if (choko::is_placement(move)) return square_text(square);
  return square_text(square) + '-' + square_text(std::countr_zero(effect.mine ^ 1U << square));
}

std::string Choko::position_text(const State& state) const {
  const State by_seat = swap_sides_if_second(state);
  std::string text;
  for (int rank = 4; rank >= 0; --rank) {
    for (int file = 0; file < 5; ++file) text += kMarks[owner_at(state, file, rank)];
    text += rank > 0 ? '/' : ' ';
  }
  text += fmt::format("{},{} {}", by_seat.my_hand, by_seat.their_hand, mover_text(mover(state)));
  if (state.end != End::kNone) return text;
  if (state.quiet != 0) text += fmt::format(" quiet={}", state.quiet);
  if (state.placing_forces_reply && !always_forces_) text += " moved";
  if (state.forced == Obligation::kPlace) text += " forced";
  if (state.forced == Obligation::kRemove) text += " removing";
  return text;
}

Choko::State Choko::parse_position(std::string_view text) const {
  PositionReader reader(text, "...../...../..x../...../..... 11,12 2 forced");
  State state;
  read_sticks(reader, state);
  const auto hands = reader.number_per_player("the hands", sticks_);
  state.my_hand = static_cast<std::uint8_t>(hands[0]);
  state.their_hand = static_cast<std::uint8_t>(hands[1]);
  state.side = reader.mover();
  state = swap_sides_if_second(state);
  state.quiet =
      static_cast<std::uint16_t>(reader.setting("quiet", 0, quiet_limit_ - 1).value_or(0));
  const bool moved = reader.flag("moved");
  const bool forced = reader.flag("forced");
  const bool removing = reader.flag("removing");
  reader.finish("quiet=N, moved, forced and removing, in that order");

  for (int seat = 0; seat < 2; ++seat) {
    const int sticks = material(state)[seat];
    if (sticks == 0)
      reader.fail(fmt::format("player {} has no sticks, so the game is over", seat + 1));
    if (sticks > sticks_) {
      reader.fail(fmt::format("player {} has {} sticks, and may have at most {}", seat + 1, sticks,
                              sticks_));
    }
  }
  if (moved && !forces_only_after_move_) reader.fail("'moved' needs forced_reply=after_first_move");
  if (forced && !always_forces_ && !forces_only_after_move_)
    reader.fail("nobody is 'forced' under forced_reply=never");
  if (forced && removing) reader.fail("a player cannot be both forced and removing");
  if (forced && state.my_hand == 0) reader.fail("'forced' needs a stick in the mover's hand");
  if (removing && !double_capture_) reader.fail("'removing' needs double_capture=true");
  if (removing && state.theirs == 0) reader.fail("'removing' needs an enemy stick on the board");
  state.placing_forces_reply = always_forces_ || moved;
  if (forced) state.forced = Obligation::kPlace;
  if (removing) state.forced = Obligation::kRemove;
  if (!removing && end_reason(state) != End::kNone) {
    reader.fail("the player to move is blocked, so the game is over");
  }
  return state;
}

}  // namespace pitlab::internal
