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
           Option::choice("blocked", {"passes", "loses"}, "a player with sticks but no move"),
           Option::integer("quiet_limit", 100, 1, 10000,
                           "plies in a row without a placement or capture that draw the game"),
           Option::integer("sticks", choko::kSticks, 1, choko::kSticks,
                           "each player's sticks at the start")}};
}

Choko::Choko(const Options& options)
    : double_capture_(options.boolean("double_capture")),
      always_obliging_(options.text("forced_reply") == "always"),
      moving_obliges_(options.text("forced_reply") == "after_first_move"),
      blocked_loses_(options.text("blocked") == "loses"),
      quiet_limit_(static_cast<int>(options.integer("quiet_limit"))),
      sticks_(static_cast<int>(options.integer("sticks"))) {}

int Choko::playout(State state, Rng& rng) const {
  Rng local = rng;  // A copy stays in a register.
  const bool plain_ending = !double_capture_ && !blocked_loses_;
  while (state.end == End::kNone && (!plain_ending || state.my_hand + state.their_hand > 0)) {
    play(state, random_move(state, local));
  }
  if (state.end != End::kNone) {
    rng = local;
    return final_margin(*this, state);
  }
  // Nine plies in ten come after the hands are empty. They need no branch on the kind of move.
  Bitboard mine = state.mine;
  Bitboard theirs = state.theirs;
  int sign = sign_of(state.side);
  for (int quiet = state.quiet; quiet < quiet_limit_ && mine != 0; sign = -sign) {
    const Shifts shifts(mine, theirs);
    ++quiet;
    if (shifts.count > 0) [[likely]] {
      const int shift = shifts.nth(local.below(shifts.count));
      const choko::Effect jump = choko::kEffects[choko::kJump + shift];
      const Bitboard captured = jump.theirs & theirs;
      mine ^= choose(captured != 0, jump.mine, choko::kEffects[choko::kStep + shift].mine);
      theirs ^= captured;
      quiet = choose(captured != 0, 0, quiet);
    }
    std::swap(mine, theirs);
  }
  rng = local;
  return mine == 0 ? -sign : 0;
}

Move Choko::twin_move(Move move, int index) {
  if (move == choko::kPass) return move;
  const auto image = [&](int square) {
    return std::countr_zero(choko::transform(1U << square, index));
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
  std::uint64_t least = hash(state);
  for (int index = 1; index < kTwins; ++index) least = std::min(least, hash(twin(state, index)));
  return least;
}

MoveEvents Choko::play_traced(State& state, Move move) const {
  play(state, move);
  MoveEvents notes;
  notes.capture = choko::is_capture(move);
  notes.step = choko::is_step(move);
  notes.pass = move == choko::kPass;
  return notes;
}

}  // namespace pitlab::internal
