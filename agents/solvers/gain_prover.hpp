// Internal. Null-window search of a sowing game, for MarginSolver.
//
// Play can cycle, but the quiet count is part of the key, so no position repeats and no stored
// bound depends on the path to it.
#pragma once

#include <pitlab/agents/search/alphabeta/ordering.hpp>
#include <pitlab/agents/solvers/bounds_table.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <optional>
#include <vector>

namespace pitlab::internal {

struct OutOfNodes : std::exception {};

// `Lore` has the types `Rules` and `State`, and these static functions, each given the rules:
//   key(state)            all that bears on the rest of the game
//   left(state)           the counters on the board, which bound any gain
//   promise(state, next)  how early a move should be tried; below 1,000
template <class Lore>
class GainProver {
  using Rules = typename Lore::Rules;
  using State = typename Rules::State;

 public:
  GainProver(const Rules& rules, std::size_t memory_bytes) : rules_(rules), table_(memory_bytes) {}

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  // After so many more, `can_gain` throws OutOfNodes.
  void allow(std::optional<std::uint64_t> nodes) {
    last_node_ = nodes ? nodes_ + *nodes : UINT64_MAX;
  }

  // Whether the mover can improve his margin by at least `gain` in the rest of the game.
  bool can_gain(const State& state, int gain) {
    stack_.clear();
    // For the mover of the position that was last opened or closed, if there is an answer yet.
    std::optional<bool> answer = open(state, gain);
    while (!stack_.empty()) {
      Frame& frame = stack_.back();
      const bool reached = answer == frame.moves_again;
      if (reached || frame.next == frame.count) {
        table_.store(frame.key, frame.gain, reached, reached ? frame.moves[frame.next - 1] : 0,
                     nodes_ - frame.nodes_before);
        answer = reached;
        stack_.pop_back();
      } else {
        State next = frame.state;
        rules_.play(next, frame.moves[frame.next++]);
        frame.moves_again = next.mover == frame.state.mover;
        answer = open(next, gain_after(frame.state, next, frame.gain));
      }
    }
    return *answer;
  }

 private:
  // A line can be thousands of plies long under a large quiet limit, so the stack is explicit.
  struct Frame {
    State state;
    BoundsTable::Key key;
    int gain;
    std::uint64_t nodes_before;
    std::array<std::uint8_t, 11> moves{};
    std::uint8_t count = 0;
    std::uint8_t next = 0;
    bool moves_again = false;  // After the move being tried.
  };

  // What the mover must still gain if he moves again; else what his opponent must, to stop him.
  [[nodiscard]] int gain_after(const State& before, const State& after, int gain) const {
    const int rest = gain - sign_of(before.mover) * (rules_.margin(after) - rules_.margin(before));
    return after.mover == before.mover ? rest : 1 - rest;
  }

  [[nodiscard]] std::optional<bool> known(const State& state, BoundsTable::Key key,
                                          int gain) const {
    if (state.mover == Mover::kNobody) return gain <= 0;
    const int left = Lore::left(rules_, state);
    if (gain <= -left) return true;
    if (gain > left) return false;
    if (const auto* entry = table_.find(key)) {
      if (entry->lower >= gain) return true;
      if (entry->upper < gain) return false;
    }
    return {};
  }

  // Answers at once if it can. Otherwise it pushes a frame with the moves that are still open.
  std::optional<bool> open(const State& state, int gain) {
    if (++nodes_ % 8 == 0) {
      throw_if_stopped();
      if (nodes_ > last_node_) throw OutOfNodes();
    }
    const BoundsTable::Key key = Lore::key(rules_, state);
    if (const auto answer = known(state, key, gain)) return answer;
    MoveList moves;
    rules_.legal_moves(state, moves);
    for (const Move move : moves) {
      after_[move] = state;
      rules_.play(after_[move], move);
      keys_[move] = Lore::key(rules_, after_[move]);
      table_.prefetch(keys_[move]);
    }
    MoveList unsettled;
    for (const Move move : moves) {
      const auto answer = known(after_[move], keys_[move], gain_after(state, after_[move], gain));
      if (answer == (after_[move].mover == state.mover)) return true;
      if (!answer) unsettled.push_back(move);
    }
    const auto* entry = table_.find(key);
    sort_best_first(unsettled.begin(), unsettled.end(), [&](Move move) {
      return (entry != nullptr && entry->move == move ? 1000 : 0) +
             Lore::promise(rules_, state, after_[move]);
    });
    Frame& frame = stack_.emplace_back(Frame{state, key, gain, nodes_ - 1});
    for (const Move move : unsettled) frame.moves[frame.count++] = static_cast<std::uint8_t>(move);
    return {};
  }

  const Rules& rules_;
  BoundsTable table_;
  std::vector<Frame> stack_;
  // By move, for the position being opened.
  std::array<State, Rules::kMoveCodes> after_;
  std::array<BoundsTable::Key, Rules::kMoveCodes> keys_{};
  std::uint64_t nodes_ = 0;
  std::uint64_t last_node_ = UINT64_MAX;
};

}  // namespace pitlab::internal
