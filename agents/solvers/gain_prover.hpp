// Internal. Null-window search of a sowing game, for MarginSolver.
//
// Play can cycle, but the count of quiet turns (those since a capture) is part of the key. So no
// position repeats, and no stored bound depends on the path to it.
#pragma once

#include <pitlab/agents/search/alphabeta/ordering.hpp>
#include <pitlab/agents/solvers/bounds_table.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <optional>
#include <vector>

namespace pitlab::internal {

struct OutOfNodes : std::exception {};

// `Traits` has the type `Rules` and these static functions:
//   key(rules, state)               encodes everything that affects the rest of the game
//   on_board(rules, state)          the counters on the board, which bound any gain
//   move_score(rules, state, next)  orders the moves, highest first; must be below 1,000
template <class Traits>
class GainProver {
  using Rules = typename Traits::Rules;
  using State = typename Rules::State;

 public:
  GainProver(const Rules& rules, std::size_t memory_bytes) : rules_(rules), table_(memory_bytes) {}

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  // Makes `can_gain` throw OutOfNodes after `nodes` further nodes. std::nullopt lifts the limit.
  void limit_nodes(std::optional<std::uint64_t> nodes) {
    node_limit_ = nodes ? nodes_ + *nodes : UINT64_MAX;
  }

  // Returns whether the mover can improve the margin by at least `gain` in the rest of the game.
  bool can_gain(const State& state, int gain) {
    stack_.clear();
    // The answer for the node last entered or left. It is empty if that node was just pushed.
    std::optional<bool> answer = enter(state, gain);
    while (!stack_.empty()) {
      Frame& frame = stack_.back();
      // A move succeeds if the same player then reaches the target, or if the opponent does not.
      const bool reached = answer == frame.moves_again;
      if (reached || frame.moves_tried == frame.move_count) {
        table_.store(frame.key, frame.gain, reached,
                     reached ? frame.moves[frame.moves_tried - 1] : 0, nodes_ - frame.nodes_before);
        answer = reached;
        stack_.pop_back();
      } else {
        State next = frame.state;
        rules_.play(next, frame.moves[frame.moves_tried++]);
        frame.moves_again = next.mover == frame.state.mover;
        answer = enter(next, gain_after(frame.state, next, frame.gain));
      }
    }
    return *answer;
  }

 private:
  // A line can be thousands of plies long under a large quiet limit, so the stack is explicit.
  struct Frame {
    State state;
    BoundsTable::Key key;
    int gain;  // The mover's target.
    std::uint64_t nodes_before;
    std::array<std::uint8_t, 11> moves{};
    std::uint8_t move_count = 0;
    std::uint8_t moves_tried = 0;
    bool moves_again = false;  // Whether the move being tried gives the mover another turn.
  };

  // The target for the position after a move: the rest of `gain` if the same player moves again,
  // and otherwise the gain that the opponent needs in order to refute the move.
  [[nodiscard]] int gain_after(const State& before, const State& after, int gain) const {
    const int rest = gain - sign_of(before.mover) * (rules_.margin(after) - rules_.margin(before));
    return after.mover == before.mover ? rest : 1 - rest;
  }

  // Returns the answer if the counters on the board or the transposition table decide it.
  [[nodiscard]] std::optional<bool> probe(const State& state, BoundsTable::Key key,
                                          int gain) const {
    if (state.mover == Mover::kNobody) return gain <= 0;
    const int on_board = Traits::on_board(rules_, state);
    if (gain <= -on_board) return true;
    if (gain > on_board) return false;
    if (const auto* entry = table_.find(key)) {
      if (entry->lower >= gain) return true;
      if (entry->upper < gain) return false;
    }
    return {};
  }

  // Returns the answer if a probe of the position or of a child gives it (enhanced transposition
  // cut-off). Otherwise pushes a frame with the undecided moves.
  std::optional<bool> enter(const State& state, int gain) {
    ++nodes_;
    if (nodes_ % 8 == 0) {
      throw_if_stopped();
      if (nodes_ > node_limit_) throw OutOfNodes();
    }
    const BoundsTable::Key key = Traits::key(rules_, state);
    if (const auto answer = probe(state, key, gain)) return answer;
    MoveList moves;
    rules_.legal_moves(state, moves);
    for (const Move move : moves) {
      children_[move] = state;
      rules_.play(children_[move], move);
      child_keys_[move] = Traits::key(rules_, children_[move]);
      table_.prefetch(child_keys_[move]);
    }
    MoveList undecided;
    for (const Move move : moves) {
      const State& child = children_[move];
      const auto answer = probe(child, child_keys_[move], gain_after(state, child, gain));
      if (answer == (child.mover == state.mover)) return true;
      if (!answer) undecided.push_back(move);
    }
    const auto* entry = table_.find(key);
    sort_best_first(undecided.begin(), undecided.end(), [&](Move move) {
      return (entry != nullptr && entry->move == move ? 1000 : 0) +
             Traits::move_score(rules_, state, children_[move]);
    });
    Frame& frame = stack_.emplace_back(Frame{state, key, gain, nodes_ - 1});
    for (const Move move : undecided)
      frame.moves[frame.move_count++] = static_cast<std::uint8_t>(move);
    return {};
  }

  const Rules& rules_;
  BoundsTable table_;
  std::vector<Frame> stack_;
  // Scratch space for `enter`: the child position and its key, indexed by move.
  std::array<State, Rules::kMoveCodes> children_;
  std::array<BoundsTable::Key, Rules::kMoveCodes> child_keys_{};
  std::uint64_t nodes_ = 0;
  std::uint64_t node_limit_ = UINT64_MAX;
};

}  // namespace pitlab::internal
