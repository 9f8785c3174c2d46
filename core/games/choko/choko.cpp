#include <pitlab/core/games/choko/choko.hpp>
#include <pitlab/core/playout.hpp>

#include <algorithm>

namespace pitlab::internal {

Description Choko::describe() {
  return {"choko",
          "A Gambian capturing game on five by five holes.",
          {Option::boolean("double_capture", false, "each jump also removes a second enemy stick"),
           Option::choice("forced_reply", {"always", "after_first_move", "never"},
                          "when a placement obliges the opponent to place"),
           Option::choice("blocked", {"passes", "loses"},
                          "what happens to a player who has sticks but no move"),
           Option::integer("quiet_limit", 100, 1, 10000,
                           "plies in a row without a placement or capture that draw the game"),
           Option::integer("sticks", choko::kSticks, 1, choko::kSticks,
                           "each player's sticks at the start")}};
}

Choko::Choko(const Options& options)
    : double_capture_(options.boolean("double_capture")),
      always_forces_(options.text("forced_reply") == "always"),
      forces_only_after_move_(options.text("forced_reply") == "after_first_move"),
      blocked_loses_(options.text("blocked") == "loses"),
      quiet_limit_(static_cast<int>(options.integer("quiet_limit"))),
      sticks_(static_cast<int>(options.integer("sticks"))) {}

int Choko::playout(State state, Rng& rng) const {
  Rng local_rng = rng;  // Unlike the reference, a copy can stay in a register.
  const bool has_fast_loop = !double_capture_ && !blocked_loses_;
  while (state.end == End::kNone) {
    if (has_fast_loop && state.my_hand + state.their_hand == 0) break;
    play(state, random_move(state, local_rng));
  }
  if (state.end != End::kNone) {
    rng = local_rng;
    return final_margin(*this, state);
  }
  // Nine plies in ten come after both hands are empty. This loop plays those plies without
  // branching on the kind of move.
  Bitboard mine = state.mine;
  Bitboard theirs = state.theirs;
  int sign = sign_of(state.side);
  int quiet = state.quiet;
  while (quiet < quiet_limit_ && mine != 0) {
    const StepsAndJumps board_moves(mine, theirs);
    ++quiet;
    if (board_moves.count > 0) [[likely]] {
      const int offset = board_moves.nth(local_rng.below(board_moves.count));
      const choko::MoveEffect jump = choko::kMoveEffects[choko::kJump + offset];
      const Bitboard captured = jump.theirs & theirs;
      mine ^= branchless_select(captured != 0, jump.mine,
                                choko::kMoveEffects[choko::kStep + offset].mine);
      theirs ^= captured;
      quiet = branchless_select(captured != 0, 0, quiet);
    }
    std::swap(mine, theirs);
    sign = -sign;
  }
  rng = local_rng;
  return mine == 0 ? -sign : 0;
}

Move Choko::twin_move(Move move, int symmetry) {
  if (move == choko::kPass) return move;
  const auto image = [&](int square) {
    return std::countr_zero(choko::transform(1U << square, symmetry));
  };
  const int square = move % 32;
  if (!choko::is_jump(move) && !choko::is_step(move))
    return static_cast<Move>(move - square + image(square));
  const int kind = choko::is_jump(move) ? choko::kJump : choko::kStep;
  const int stride = image(square + choko::kStrides[(move - kind) / 32]) - image(square);
  const auto direction = std::ranges::find(choko::kStrides, stride) - choko::kStrides.begin();
  return static_cast<Move>(kind + 32 * direction + image(square));
}

std::uint64_t Choko::symmetric_hash(const State& state) {
  std::uint64_t lowest = hash(state);
  for (int symmetry = 1; symmetry < kTwins; ++symmetry)
    lowest = std::min(lowest, hash(twin(state, symmetry)));
  return lowest;
}

MoveEvents Choko::play_traced(State& state, Move move) const {
  play(state, move);
  MoveEvents events;
  events.capture = choko::is_capture(move);
  events.step = choko::is_step(move);
  events.pass = move == choko::kPass;
  return events;
}

}  // namespace pitlab::internal
