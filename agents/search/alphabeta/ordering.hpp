// Internal. Move ordering for alpha-beta.
#pragma once

#include <pitlab/agents/search/alphabeta/settings.hpp>
#include <pitlab/agents/search/moves.hpp>

#include <algorithm>
#include <memory>
#include <vector>

namespace pitlab::internal {

// Adds a move to `count` others that are sorted by falling score, after any of an equal score.
inline void insert_by_score(Move* moves, int* scores, int count, Move move, int score) {
  int at = count;
  for (; at > 0 && scores[at - 1] < score; --at) {
    scores[at] = scores[at - 1];
    moves[at] = moves[at - 1];
  }
  scores[at] = score;
  moves[at] = move;
}

// Sorts moves by falling score. An insertion sort is stable, and quick for so short a list.
template <class Score>
void sort_best_first(Move* first, const Move* last, Score score) {
  std::array<int, MoveList::kCapacity> scores;
  for (int i = 0; i < last - first; ++i)
    insert_by_score(first, scores.data(), i, first[i], score(first[i]));
}

// Moves `move` to `place`, if it is there or later, and keeps the order of the others.
inline void move_forward_to(MoveList& moves, Move move, int place) {
  auto index =
      static_cast<int>(std::find(moves.begin() + place, moves.end(), move) - moves.begin());
  if (index == moves.size()) return;
  for (; index > place; --index) std::swap(moves[index], moves[index - 1]);
}

// The positions after a node's moves. In a game with few move codes, one that was made to order
// the moves is kept for their search.
template <Rules R>
class Children {
  using State = typename R::State;
  static constexpr bool kKeeps = R::kMoveCodes <= 32 && sizeof(State) <= 64;

 public:
  Children(const R& rules, const State& parent) : rules_(rules), parent_(parent) {}

  [[nodiscard, gnu::always_inline]] State after(Move move) const {
    if (kKeeps && (kept_ >> move & 1) != 0) return states_[move];
    return state_after(rules_, parent_, move);
  }

  [[gnu::always_inline]] State keep(Move move) {
    const State child = state_after(rules_, parent_, move);
    if constexpr (kKeeps) {
      std::construct_at(&states_[move], child);
      kept_ |= 1U << move;
    }
    return child;
  }

 private:
  const R& rules_;
  const State& parent_;
  std::uint32_t kept_ = 0;  // A bit for each move.
  union {                   // So that the states are not initialised.
    std::array<State, kKeeps ? R::kMoveCodes : 1> states_;
  };
};

// Killer moves (Akl and Newborn 1977) and the history heuristic (Schaeffer 1989).
class KillersAndHistory {
 public:
  KillersAndHistory(const AlphaBetaSettings& settings, int move_codes)
      : use_killers_(settings.killers),
        use_history_(settings.history),
        history_(2UL * move_codes) {}

  [[nodiscard]] bool in_use() const { return use_killers_ || use_history_; }

  void clear() {
    killers_.fill({kNoMove, kNoMove});
    std::fill(history_.begin(), history_.end(), 0);
  }

  // Records that a move caused a beta cutoff.
  void record(Move move, Mover mover, int ply, int depth) {
    if (use_killers_ && killers_[ply][0] != move) killers_[ply] = {move, killers_[ply][0]};
    if (use_history_) {
      int& count = history_[2 * move + seat_of(mover)];
      count = std::min(count + depth * depth, kKillerScore - 2);
    }
  }

  [[nodiscard]] int score(Move move, Mover mover, int ply) const {
    if (move == killers_[ply][0]) return kKillerScore;
    if (move == killers_[ply][1]) return kKillerScore - 1;
    return history_[2 * move + seat_of(mover)];
  }

 private:
  static constexpr Move kNoMove = 0xffff;
  static constexpr int kKillerScore = 1 << 30;

  bool use_killers_;
  bool use_history_;
  // By ply. Extensions can make a line twice as long as the greatest depth.
  std::array<std::array<Move, 2>, 2 * AlphaBetaSettings::kMaxDepth + 1> killers_{};
  std::vector<int> history_;
};

}  // namespace pitlab::internal
