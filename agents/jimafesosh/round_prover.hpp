// Internal. Null-window search of a Jimafesosh round.
//
// Play can cycle, but the quiet count is part of the key, so no position repeats and no stored
// bound depends on the path to it.
#pragma once

#include <pitlab/agents/solvers/bounds_table.hpp>
#include <pitlab/agents/solvers/margin_solver.hpp>
#include <pitlab/core/jimafesosh/jimafesosh.hpp>

#include <optional>
#include <vector>

namespace pitlab::internal {

class RoundProver {
 public:
  using State = jimafesosh::RoundState;

  RoundProver(const jimafesosh::Round& rules, std::size_t memory_bytes);

  static bool is_quick(const jimafesosh::Round& /*rules*/) { return true; }
  // Whether the mover can improve his margin by at least `gain` in the rest of the round.
  bool can_gain(const State& state, int gain);
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  // A line can be thousands of plies long under a large quiet limit, so the stack is explicit.
  struct Frame {
    State state;
    int gain;
    std::uint64_t nodes_before;
    std::array<std::uint8_t, 11> moves;
    std::uint8_t count;
    std::uint8_t next;
  };

  static BoundsTable::Key key_of(const State& state);
  [[nodiscard]] std::optional<bool> known(const State& state, int gain) const;
  std::optional<bool> open(const State& state, int gain);

  const jimafesosh::Round& rules_;
  BoundsTable table_;
  std::vector<Frame> stack_;
  std::uint64_t nodes_ = 0;
};

using RoundSolver = MarginSolver<Jimafesosh, RoundProver>;

}  // namespace pitlab::internal
