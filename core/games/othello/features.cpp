// What the searches and the solver know about Othello.
#include <pitlab/core/games/othello/othello.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <numeric>

namespace pitlab::internal {
namespace {

constexpr int kQuartersADisc = 4;
constexpr int kAboveAnyValue = 10'000;

}  // namespace

std::array<int, Othello::kFeatures.size()> Othello::features(const State& state) const {
  const Bitboard empty = empty_squares(state);
  const Bitboard edges = side_edges_ | end_edges_;
  const Bitboard beside_corners = othello::neighbours(corners_ & empty);
  const Bitboard their_moves = othello::bracketing_squares(state.theirs, state.mine) & empty;
  const auto lead = [&](Bitboard mine, Bitboard theirs, Bitboard within) {
    return sign_of(state.side) * (std::popcount(mine & within) - std::popcount(theirs & within));
  };
  return {material_lead(state),
          lead(state.playable, their_moves, empty),
          lead(othello::neighbours(state.mine), othello::neighbours(state.theirs), empty),
          lead(state.mine, state.theirs, corners_),
          lead(state.mine, state.theirs, beside_corners & ~edges),
          lead(state.mine, state.theirs, beside_corners & edges),
          lead(stable_discs(state.mine & edges), stable_discs(state.theirs & edges), edges),
          lead(state.playable, their_moves, corners_),
          sign_of(state.side) * (std::popcount(empty) % 2 == 1 ? 1 : -1)};
}

// A shallow alpha-beta search, for the mover. Its unit is a quarter of a disc.
int Othello::look_ahead(const State& state, int depth, int alpha, int beta) const {
  constexpr std::array<int, kFeatures.size()> kWeights{0, 5, -3, 24, -20, -2, 6, 16, 0};
  if (state.over) return kQuartersADisc * sign_of(state.side) * margin(state);
  if (depth == 0) {
    const auto values = features(state);
    return sign_of(state.side) *
           std::inner_product(values.begin(), values.end(), kWeights.begin(), 0);
  }
  MoveList moves;
  legal_moves(state, moves);
  if (depth > 4) throw_if_stopped();
  for (const Move move : moves) {
    State next = state;
    play(next, move);
    alpha = std::max(alpha, -look_ahead(next, depth - 1, -beta, -alpha));
    if (alpha >= beta) break;
  }
  return alpha;
}

ValueBounds Othello::value_bounds(const State& state) const {
  // The last few squares are quicker to play out than to look up in the solver's table.
  if (std::popcount(empty_squares(state)) <= 2) {
    const int value =
        look_ahead(state, /*depth=*/8, -kAboveAnyValue, kAboveAnyValue) / kQuartersADisc;
    return {value, value};
  }
  return {2 * std::popcount(stable_discs(state.mine)) - max_margin(),
          max_margin() - 2 * std::popcount(stable_discs(state.theirs))};
}

// Near the end it is "fastest first": the moves that leave the opponent the fewest replies, and no
// corner. Further from the end, a wrong order costs so much that a search repays its time.
int Othello::move_score(const State& state, Move move, const State& next) const {
  constexpr int kEmptyToLookAhead = 12;
  constexpr int kMostEmptyInReach = 32;  // With more, the solver could never finish.
  constexpr int kMaxDepth = 8;
  const int empty = std::popcount(empty_squares(next));
  const int replies = std::popcount(next.playable) + std::popcount(next.playable & corners_);
  if (empty >= kEmptyToLookAhead && empty <= kMostEmptyInReach) {
    const int depth = std::min((empty - kEmptyToLookAhead) / 2, kMaxDepth);
    return -look_ahead(next, depth, -kAboveAnyValue, kAboveAnyValue) - 4 * replies;
  }
  const Bitboard square = move == kPass ? 0 : Bitboard{1} << move;
  const Bitboard beside_corners = othello::neighbours(corners_ & empty_squares(state));
  return 6 * std::popcount(square & corners_) - 3 * std::popcount(square & beside_corners) -
         4 * replies - std::popcount(othello::neighbours(next.theirs) & empty_squares(next));
}

}  // namespace pitlab::internal
