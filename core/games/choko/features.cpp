// What evaluation functions and neural networks see of a Choko position.
#include <pitlab/core/games/choko/choko.hpp>

#include <cstring>

namespace pitlab::internal {
namespace {

using choko::Bitboard;

constexpr Bitboard kInnerHoles = 0x0e38e << choko::kRankStride;
constexpr Bitboard kCornerHoles = 0x11000011;

struct SideCounts {
  int steps = 0;
  int jumps = 0;
  int edge;
  int corner;
  int support;

  SideCounts(Bitboard sticks, Bitboard enemies, Bitboard empty)
      : edge(std::popcount(sticks & ~kInnerHoles)),
        corner(std::popcount(sticks & kCornerHoles)),
        support(std::popcount(sticks & choko::shift_back(sticks, 0)) +
                std::popcount(sticks & choko::shift_back(sticks, 1))) {
    for (int direction = 0; direction < 4; ++direction) {
      steps += std::popcount(choko::step_origins(sticks, empty, direction));
      jumps += std::popcount(choko::jump_origins(sticks, enemies, empty, direction));
    }
  }
};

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

std::array<int, Choko::kFeatures.size()> Choko::features(const State& state) const {
  const Bitboard empty = state.empty();
  const SideCounts mine(state.mine, state.theirs, empty);
  const SideCounts theirs(state.theirs, state.mine, empty);
  const int my_sticks = state.my_sticks();
  const int their_sticks = state.their_sticks();
  const int lead_sign =
      static_cast<int>(my_sticks > their_sticks) - static_cast<int>(my_sticks < their_sticks);
  const bool can_capture =
      state.forced == Obligation::kRemove || (state.forced == Obligation::kNone && mine.jumps > 0);
  const int free_to_choose = state.my_hand > 0 ? 1 : 0;
  std::array<int, kFeatures.size()> values{
      my_sticks - their_sticks,
      state.my_hand - state.their_hand,
      mine.steps - theirs.steps,
      static_cast<int>(can_capture),
      -theirs.jumps,
      mine.edge - theirs.edge,
      mine.corner - theirs.corner,
      mine.support - theirs.support,
      state.forced == Obligation::kPlace ? -1 : free_to_choose,
      lead_sign * (2 * sticks_ - my_sticks - their_sticks),
      lead_sign * pursuit(branchless_select(lead_sign > 0, state.mine, state.theirs),
                          branchless_select(lead_sign > 0, state.theirs, state.mine), empty)};
  // The values above are from the mover's side, and features are from player 1's.
  for (int& value : values) value *= sign_of(state.side);
  return values;
}

std::array<float, 58> Choko::observe(const State& state, int seat) const {
  static constexpr auto kFloatsOfRank = [] {
    std::array<std::array<float, 5>, 32> ranks{};
    for (int bits = 0; bits < 32; ++bits) {
      for (int file = 0; file < 5; ++file) ranks[bits][file] = static_cast<float>(bits >> file & 1);
    }
    return ranks;
  }();
  std::array<float, 58> observation;
  float* values = observation.data();
  const bool to_move = seat_of(state.side) == seat;
  for (const Bitboard sticks :
       {to_move ? state.mine : state.theirs, to_move ? state.theirs : state.mine}) {
    for (int rank = 0; rank < 5; ++rank, values += 5)
      std::memcpy(values, &kFloatsOfRank[sticks >> choko::kRankStride * rank & 31],
                  sizeof kFloatsOfRank[0]);
  }
  const auto in_hand = [](int count) { return static_cast<float>(count) / choko::kSticks; };
  std::ranges::copy(std::array{in_hand(to_move ? state.my_hand : state.their_hand),
                               in_hand(to_move ? state.their_hand : state.my_hand),
                               static_cast<float>(seat), static_cast<float>(to_move),
                               static_cast<float>(state.forced == Obligation::kPlace),
                               static_cast<float>(state.forced == Obligation::kRemove),
                               static_cast<float>(state.placing_forces_reply),
                               static_cast<float>(state.quiet) / static_cast<float>(quiet_limit_)},
                    values);
  return observation;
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
