// What evaluation functions and neural networks see of a Choko position.
#include <pitlab/core/games/choko/choko.hpp>

namespace pitlab::internal {
namespace {

using choko::Bitboard;

constexpr Bitboard kInnerHoles = 0x0e38e << choko::kRankStride;
constexpr Bitboard kCornerHoles = 0x11000011;

// The pairs of adjacent sticks.
int support(Bitboard sticks) {
  return std::popcount(sticks & choko::shift_back(sticks, 0)) +
         std::popcount(sticks & choko::shift_back(sticks, 1));
}

// The holes that have an empty one on each side, in a rank or in a file.
Bitboard between(Bitboard empty) {
  return (choko::shift_back(empty, 0) & choko::shift_back(empty, 2)) |
         (choko::shift_back(empty, 1) & choko::shift_back(empty, 3));
}

// Rewards the side with more sticks for closing in and for leaving the enemy few safe holes.
// Without this feature the leader moves aimlessly until the quiet limit draws the game.
int pursuit(Bitboard leader, Bitboard enemy, Bitboard empty) {
  const Bitboard near = choko::neighbours(enemy);
  const Bitboard room = near & empty & ~choko::neighbours(leader);
  return std::popcount(leader & (near | choko::neighbours(near))) - std::popcount(room);
}

// The first index of each group of network inputs. Inputs 0 to 99 are the sticks on the board.
constexpr int kHandInputs = 100;
constexpr int kMaterialInputs = 126;
constexpr int kQuietInputs = 152;
constexpr int kObligationInputs = 165;
constexpr int kNoForcedReplyInput = 167;

}  // namespace

[[gnu::flatten]] std::array<int, Choko::kFeatures.size()> Choko::features(
    const State& state) const {
  const Bitboard empty = state.empty();
  const State opponents{.mine = state.theirs, .theirs = state.mine};
  const auto count = [](auto moves, const State& of) {
    return std::popcount(moves(of, 0)) + std::popcount(moves(of, 2));
  };
  const auto lead_in = [&](Bitboard holes) {
    return std::popcount(state.mine & holes) - std::popcount(state.theirs & holes);
  };
  const int lead = state.my_sticks() - state.their_sticks();
  const int lead_sign = static_cast<int>(lead > 0) - static_cast<int>(lead < 0);
  const int captured = 2 * sticks_ - state.my_sticks() - state.their_sticks();
  const int can_jump = static_cast<int>(count(jumps, state) > 0);
  const int has_hand = static_cast<int>(state.my_hand > 0);
  const int replies = static_cast<int>(state.forced == Obligation::kPlace);
  // The values are from the mover's side, and features are from player 1's.
  const auto for_player_1 = [sign = sign_of(state.side)](auto... values) {
    return std::array<int, kFeatures.size()>{sign * values...};
  };
  return for_player_1(
      lead, state.my_hand - state.their_hand, count(steps, state) - count(steps, opponents),
      state.forced == Obligation::kRemove ? 1 : can_jump & ~replies, -count(jumps, opponents),
      lead_in(~kInnerHoles), lead_in(kCornerHoles), support(state.mine) - support(state.theirs),
      branchless_select(replies != 0, -1, has_hand), lead_sign * captured,
      lead_sign * pursuit(branchless_select(lead > 0, state.mine, state.theirs),
                          branchless_select(lead > 0, state.theirs, state.mine), empty),
      lead * (100 * state.quiet / quiet_limit_), has_hand * lead_in(~kInnerHoles),
      has_hand * lead_in(between(empty)));
}

[[gnu::flatten]] BoundedObservation<58> Choko::observe(const State& state, int seat) const {
  const bool to_move = seat_of(state.side) == seat;
  BoundedObservation<58> values;
  const auto holes = [](Bitboard sticks) { return extract_bits(sticks, choko::kBoard); };
  values.append_bits(
      holes(to_move ? state.mine : state.theirs) | holes(to_move ? state.theirs : state.mine) << 25,
      50);
  values.append_fractions(
      to_move ? state.my_hand | state.their_hand << 8 : state.their_hand | state.my_hand << 8, 2,
      choko::kSticks);
  int flags = 0;
  for (int bit = 0;
       const bool flag : {seat == 1, to_move, state.forced == Obligation::kPlace,
                          state.forced == Obligation::kRemove, state.placing_forces_reply})
    flags |= static_cast<int>(flag) << bit++;
  values.append_bits(flags, 5);
  values.push_back(static_cast<float>(state.quiet) / static_cast<float>(quiet_limit_));
  return values;
}

InputLayout Choko::input_layout() { return {"choko-1", kNoForcedReplyInput + 1}; }

Input* Choko::network_inputs(const State& state, Input* next) const {
  constexpr int kCounts = choko::kSticks + 1;
  constexpr int kHoles = 25;
  static constexpr auto kHoleOfSquare = [] {
    std::array<std::uint8_t, 64> holes{};
    for (int i = 0; i < 64; ++i) holes[i] = i / 32 * kHoles + choko::hole_index(i % 32);
    return holes;
  }();
  const auto add = [&](int input) { *next++ = static_cast<Input>(input); };
  // The board has one set of inputs while sticks remain in hand, and another set afterwards.
  const bool any_in_hand = (state.my_hand | state.their_hand) != 0;
  const int board = any_in_hand ? 0 : 2 * kHoles;
  for_each_bit(join_boards(state.mine, state.theirs),
               [&](int bit) { add(board + kHoleOfSquare[bit]); });
  add(kMaterialInputs + state.my_sticks());
  add(kMaterialInputs + kCounts + state.their_sticks());
  add(kQuietInputs + std::min((quiet_limit_ - state.quiet) / 8, kCounts - 1));
  if (any_in_hand) {
    add(kHandInputs + state.my_hand);
    add(kHandInputs + kCounts + state.their_hand);
  }
  if (state.forced != Obligation::kNone)
    add(kObligationInputs + static_cast<int>(state.forced == Obligation::kRemove));
  if (!state.placing_forces_reply) add(kNoForcedReplyInput);
  return next;
}

}  // namespace pitlab::internal
