// What the searches and the solver know about Breakthrough. These functions work on the board as
// the mover sees it, in which the mover goes up like player 1.
#include <pitlab/core/games/breakthrough/breakthrough.hpp>

namespace pitlab::internal {

int Breakthrough::race_result(const State& state) const {
  // A piece can be stopped only by an enemy that can come to attack a square on its way. One that
  // is a step from the goal cannot be stopped if it moves next. Returns the fewest steps that such
  // a piece needs, or more than any piece does. `pieces` go up, and `enemies` down.
  const auto unstoppable_steps = [&](Bitboard pieces, Bitboard enemies) {
    Bitboard rank = goal_[0];
    Bitboard guarded = 0;
    for (int steps = 1; steps < grid().rows; ++steps) {
      const Bitboard ahead = (guarded | (enemies & rank)) >> 8;
      guarded = ahead | to_left(ahead) | to_right(ahead);
      rank >>= 8;
      if ((pieces & rank & ~guarded) != 0) return steps;
      if (guarded == rank) break;
    }
    return grid().rows;
  };
  const auto [mine, theirs] = key(state);
  const int my_fewest = grid().rows - 1 - (63 - std::countl_zero(mine)) / 8;
  const int their_fewest = std::countr_zero(theirs) / 8;
  if (my_fewest == 1 || unstoppable_steps(mine, theirs) <= their_fewest) return 1;
  return unstoppable_steps(upside_down(theirs), upside_down(mine)) < my_fewest ? -1 : 0;
}

std::array<int, Breakthrough::kFeatures.size()> Breakthrough::features(const State& state) const {
  const Bitboard outer_files = kFileA | kFileA << (grid().columns - 1);
  const Bitboard near_goal = goal_[0] >> 8 | goal_[0] >> 16 | goal_[0] >> 24;
  const auto terms = [&](Bitboard pieces, Bitboard enemies) {
    const Bitboard defended = attacks(pieces, Mover::kFirst);
    const Bitboard attacked = attacks(enemies, Mover::kSecond);
    // The three masks are the bits of a rank's number.
    const int advance = std::popcount(pieces & 0xff00ff00ff00ff00) +
                        2 * std::popcount(pieces & 0xffff0000ffff0000) +
                        4 * std::popcount(pieces & 0xffffffff00000000);
    return std::array{std::popcount(pieces),
                      advance,
                      std::popcount(pieces & goal_[1] & ~outer_files),
                      std::popcount(pieces & defended),
                      std::popcount(pieces & outer_files),
                      std::popcount(pieces & near_goal & (defended | ~attacked))};
  };
  const auto [mine, theirs] = key(state);
  const auto my_terms = terms(mine, theirs);
  const auto their_terms = terms(upside_down(theirs), upside_down(mine));
  const Bitboard hanging = theirs & attacks(mine, Mover::kFirst) & ~attacks(theirs, Mover::kSecond);
  const int sign = sign_of(state.side);
  std::array<int, kFeatures.size()> values{};
  for (std::size_t i = 0; i < my_terms.size(); ++i)
    values[i] = sign * (my_terms[i] - their_terms[i]);
  values[6] = sign * static_cast<int>(hanging != 0);
  values[7] = sign * (state.lost ? -1 : race_result(state));
  values[8] = sign;
  return values;
}

// Captures first, then moves to safe squares, by the foremost pieces. The home rank moves last.
int Breakthrough::move_score(const State& state, Move move, const State& next) const {
  const MoveParts parts = MoveParts::of(move);
  const Bitboard target = Bitboard{1} << parts.target;
  const bool attacked = (attacks(next.mine, next.side) & target) != 0;
  const bool defended = (attacks(next.theirs, state.side) & target) != 0;
  const int rank =
      state.side == Mover::kFirst ? parts.target / 8 : grid().rows - 1 - parts.target / 8;
  return 16 * static_cast<int>(parts.captures) - 12 * static_cast<int>(attacked && !defended) -
         2 * static_cast<int>(attacked) + 2 * static_cast<int>(defended) + 2 * rank -
         8 * static_cast<int>(rank == 1);
}

}  // namespace pitlab::internal
