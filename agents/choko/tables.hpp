// Internal. The solved Choko endings: empty hands and up to eight sticks.
//
// A table gives the plies to the next capture, or to the end by blocking, with the winner hurrying
// and the loser delaying. That is the distance that the quiet limit counts, so verdicts are exact
// under it: a win holds if the quiet count plus the distance is within the limit.
#pragma once

#include <pitlab/agents/knowledge.hpp>
#include <pitlab/core/choko/choko.hpp>

#include <memory>

namespace pitlab::internal {

struct TableVerdict {
  int sign = 0;  // For the mover: 1 wins, 0 draws, -1 loses.
  int distance = 0;
  int pieces = 0;

  // It falls with every ply of best play, so a winner who lowers it cannot go round in circles.
  [[nodiscard]] int remoteness() const { return 1000 * pieces + distance; }
};

// For use by one thread. The tables themselves are shared.
class ChokoTables {
 public:
  static constexpr int kMaxSticks = 8;

  // Memory for all tables with up to so many sticks.
  static std::size_t bytes_needed(int sticks);

  ChokoTables(const Choko& rules, int max_sticks) : rules_(rules), max_sticks_(max_sticks) {}

  [[nodiscard]] bool covers(const Choko::State& state) const {
    return (state.my_hand | state.their_hand) == 0 &&
           std::popcount(state.mine | state.theirs) <= max_sticks_;
  }

  // Otherwise each is loaded, or built, when a probe first needs it.
  void load_all();
  // For a position that is covered and not finished.
  TableVerdict probe(const Choko::State& state);

  // With a quiet count of 0. Symmetric positions are counted apart.
  EndingCounts count(int mover_sticks, int opponent_sticks);

 private:
  struct Table;
  class Builder;

  const Table& table(int mover_sticks, int opponent_sticks);
  void load(int more, int fewer);
  // For the player who makes the jump, after the best removal if one is due.
  int sign_after_capture(choko::Bitboard mine, choko::Bitboard theirs, bool removal_due);
  TableVerdict verdict(choko::Bitboard mine, choko::Bitboard theirs, int quiet);

  const Choko& rules_;
  int max_sticks_;
  std::array<std::array<std::shared_ptr<const Table>, kMaxSticks>, kMaxSticks> tables_;
};

}  // namespace pitlab::internal
