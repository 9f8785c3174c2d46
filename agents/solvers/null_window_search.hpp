// Internal. Fail-soft alpha-beta with a null window, to the end of the game, for any game without
// chance. It asks one question: can the player to move finish with a lead of at least `target`?
//
// A lead is the mover's, and changes sign only where the mover changes. The table holds "gains",
// which are what the rest of the game adds to the lead, so that a game's key can leave out what has
// been scored. No position repeats within a game, so no stored bound depends on the path to it.
#pragma once

#include <pitlab/agents/search/alphabeta/ordering.hpp>
#include <pitlab/agents/search/moves.hpp>
#include <pitlab/agents/solvers/bounds_table.hpp>
#include <pitlab/core/playout.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/progress.hpp>

#include <optional>
#include <span>
#include <vector>

namespace pitlab::internal {

template <Rules R>
class NullWindowSearch {
  using State = typename R::State;

 public:
  // `progress` may be null.
  NullWindowSearch(const R& rules, std::size_t table_bytes, Progress* progress)
      : rules_(rules), table_(table_bytes), progress_(progress) {}

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  // Whether the last search gave up because a line of play did not end.
  [[nodiscard]] bool met_endless_line() const { return std::ssize(stack_) > max_plies<R>(); }

  void forget() {
    table_.clear();
    std::ranges::fill(history_, 0);
  }

  // A result of at least `target` is a lower bound on the mover's final lead, and any other is an
  // upper bound. Gives nothing if it would have to search on once nodes() has reached `node_limit`.
  [[gnu::flatten]] std::optional<int> bound(const State& root, int target,
                                            std::uint64_t node_limit) {
    stack_.clear();
    moves_.clear();
    if (const auto known = decide(bounds_by_rules(root), target)) return known;
    // The result of the node that was last entered or left. It is empty if that was just pushed.
    std::optional<int> result = enter(root, target);
    while (!stack_.empty()) {
      Frame& frame = stack_.back();
      if (result) frame.best = std::max(frame.best, frame.moves_again ? *result : -*result);
      if (frame.best >= frame.target || frame.next_move == moves_.size()) {
        result = leave(frame);
        continue;
      }
      if (nodes_ >= node_limit || met_endless_line()) return std::nullopt;
      const State next = state_after(rules_, frame.state, moves_[frame.next_move++]);
      frame.moves_again = rules_.mover(next) == rules_.mover(frame.state);
      result = enter(next, frame.moves_again ? frame.target : 1 - frame.target);
    }
    return result;
  }

 private:
  // Symmetric lines of play meet mostly near the root. Deeper down, the images cost more time than
  // they save. Either kind of key is right for its position, so the table can hold both.
  static constexpr std::size_t kSymmetricPlies = 12;

  static auto exact_key(const R& rules, const State& state) {
    if constexpr (HasKey<R>) {
      return rules.key(state);
    } else {
      return state;
    }
  }

  // A byte holds every gain that the stock games' solvable positions have.
  using Gain = std::conditional_t<HasMargin<R> && !KeepsContract<R>, std::int32_t, std::int8_t>;
  using Table = BoundsTable<sizeof(exact_key(std::declval<R>(), std::declval<State>())), Gain>;
  using Key = typename Table::Key;

  // A line can be thousands of plies long under a large quiet limit, so the stack is explicit.
  struct Frame {
    State state;
    Key key;
    int target;
    int best;  // The greatest result of the moves so far.
    std::uint64_t nodes_before;
    std::size_t first_move;  // The frame's moves run from here to the end of `moves_`.
    std::size_t next_move;
    bool moves_again = false;  // Whether the move being tried gives the mover another turn.
  };

  // What a node knows about a move that its game's rules alone do not decide.
  struct Child {
    Key key;
    int lead;  // So far, for the player who moves next.
    int score;
    Move move;
    bool moves_again;
  };

  static std::optional<int> decide(ValueBounds bounds, int target) {
    if (bounds.lower >= target) return bounds.lower;
    if (bounds.upper < target) return bounds.upper;
    return std::nullopt;
  }

  static ValueBounds for_parent(ValueBounds bounds, bool moves_again) {
    return moves_again ? bounds : ValueBounds{-bounds.upper, -bounds.lower};
  }

  [[nodiscard]] int lead_so_far([[maybe_unused]] const State& state) const {
    if constexpr (HasMargin<R>) return sign_of(rules_.mover(state)) * rules_.margin(state);
    return 0;
  }

  [[nodiscard]] ValueBounds bounds_by_rules([[maybe_unused]] const State& state) const {
    if constexpr (HasValueBounds<R>) return rules_.value_bounds(state);
    return {-max_margin(rules_), max_margin(rules_)};
  }

  [[nodiscard]] static ValueBounds bounds_in(const typename Table::Entry& entry, int lead) {
    // An entry without a bound holds the extreme of its type, which must not overflow.
    constexpr int kFar = std::numeric_limits<int>::max() / 2;
    return {lead + std::max<int>(entry.lower, -kFar), lead + std::min<int>(entry.upper, kFar)};
  }

  [[nodiscard]] Key key_of(const State& state, [[maybe_unused]] std::size_t ply) const {
    const Key key = Key::of(exact_key(rules_, state));
    if constexpr (HasSymmetries<R>) {
      if (ply < kSymmetricPlies) return least_symmetric_key(state, key);
    }
    return key;
  }

  [[nodiscard, gnu::noinline]] Key least_symmetric_key(const State& state, Key least) const {
    for (int symmetry = 1; symmetry < traits_of(rules_).symmetries; ++symmetry) {
      const Key key = Key::of(exact_key(rules_, rules_.twin(state, symmetry)));
      if (key.bytes < least.bytes) least = key;
    }
    return least;
  }

  // Without the game's own order, moves go by the history heuristic.
  [[nodiscard]] int score_of(const State& state, Move move,
                             [[maybe_unused]] const State& next) const {
    if constexpr (HasMoveScore<R>) return rules_.move_score(state, move, next);
    return history_[2 * move + seat_of(rules_.mover(state))];
  }

  // Lists in `children_` the moves that the rules leave open. Returns the best result of the
  // others, and stops early if that reaches the target.
  int list_children(const State& state, int target) {
    const Mover mover = rules_.mover(state);
    MoveList moves;
    if constexpr (HasNonLosingMoves<R> && !HasMargin<R>) {
      rules_.non_losing_moves(state, moves);
    } else {
      list_legal_moves(rules_, state, moves);
    }
    for (int i = 0; i < moves.size(); ++i) {
      successors_[i] = state_after(rules_, state, moves[i]);
      // Rules that read an endgame table would wait for it before asking for the other table.
      if constexpr (requires { rules_.endgame_entry(state); }) {
        if (const auto* entry = rules_.endgame_entry(successors_[i])) {
          __builtin_prefetch(entry);
        } else {
          table_.prefetch(key_of(successors_[i], stack_.size() + 1));
        }
      }
    }
    child_count_ = 0;
    int best = -max_margin(rules_);
    for (int i = 0; i < moves.size(); ++i) {
      const Move move = moves[i];
      const State& next = successors_[i];
      const bool moves_again = rules_.mover(next) == mover;
      const auto known = rules_.mover(next) == Mover::kNobody
                             ? sign_of(mover) * final_margin(rules_, next)
                             : decide(for_parent(bounds_by_rules(next), moves_again), target);
      if (known) {
        best = std::max(best, *known);
        if (best >= target) break;
        continue;
      }
      Child& child = children_[child_count_++];
      child.key = key_of(next, stack_.size() + 1);
      table_.prefetch(child.key);
      child.lead = lead_so_far(next);
      child.score = score_of(state, move, next);
      child.move = move;
      child.moves_again = moves_again;
    }
    return best;
  }

  // Returns the result if the table or a look at each child gives it (enhanced transposition
  // cut-off). Otherwise pushes a frame with the moves that are left, the likeliest first.
  std::optional<int> enter(const State& state, int target) {
    const Key key = key_of(state, stack_.size());
    const auto* entry = table_.find(key);
    if (entry != nullptr) {
      if (const auto known = decide(bounds_in(*entry, lead_so_far(state)), target)) return known;
    }
    if (++nodes_ % 256 == 0) poll();
    int best = list_children(state, target);
    if (best >= target) return best;

    const std::size_t first_move = moves_.size();
    std::array<int, MoveList::kCapacity> scores;
    std::array<Move, MoveList::kCapacity> open;
    int count = 0;
    for (const Child& child : std::span(children_.data(), child_count_)) {
      if (const auto* found = table_.find(child.key)) {
        const ValueBounds bounds = for_parent(bounds_in(*found, child.lead), child.moves_again);
        if (bounds.lower >= target) return bounds.lower;
        if (bounds.upper < target) {
          best = std::max(best, bounds.upper);
          continue;
        }
      }
      const bool cut_off_before =
          entry != nullptr && entry->move == static_cast<std::uint8_t>(child.move);
      insert_by_score(open.data(), scores.data(), count++, child.move,
                      cut_off_before ? std::numeric_limits<int>::max() : child.score);
    }
    if (count == 0) return best;
    for (int i = 0; i < count; ++i) moves_.push_back(open[i]);
    stack_.push_back({state, key, target, best, nodes_ - 1, first_move, first_move});
    return std::nullopt;
  }

  // Stores the result of the top frame, and pops it.
  int leave(const Frame& frame) {
    const int best = frame.best;
    const Move last_move = moves_[frame.next_move - 1];
    table_.store(frame.key, best - lead_so_far(frame.state), /*is_lower=*/best >= frame.target,
                 last_move, nodes_ - frame.nodes_before);
    if (!HasMoveScore<R> && best >= frame.target) reward_cut_off(frame);
    moves_.resize(frame.first_move);
    stack_.pop_back();
    return best;
  }

  // The move that cut off gains a point from each that was tried before it, as in John Tromp's
  // Fhourstones. So the scores add up to zero, and stay small.
  void reward_cut_off(const Frame& frame) {
    constexpr int kMaxHistory = 1 << 30;
    const int seat = seat_of(rules_.mover(frame.state));
    int& winner = history_[2 * moves_[frame.next_move - 1] + seat];
    for (std::size_t i = frame.first_move; i + 1 < frame.next_move; ++i) {
      int& loser = history_[2 * moves_[i] + seat];
      loser = std::max(loser - 1, -kMaxHistory);
      winner = std::min(winner + 1, kMaxHistory);
    }
  }

  [[gnu::noinline]] void poll() const {
    throw_if_stopped();
    if (progress_ != nullptr) progress_->update(static_cast<std::int64_t>(nodes_));
  }

  const R& rules_;
  Table table_;
  Progress* progress_;
  std::vector<Frame> stack_;
  std::vector<Move> moves_;  // The open moves of every frame.
  std::vector<State> successors_ = std::vector<State>(max_branching(rules_));
  std::vector<Child> children_ = std::vector<Child>(max_branching(rules_));
  std::size_t child_count_ = 0;
  std::vector<int> history_ = std::vector<int>(2 * traits_of(rules_).move_codes);
  std::uint64_t nodes_ = 0;
};

}  // namespace pitlab::internal
