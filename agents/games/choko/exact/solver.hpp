// Internal. Choko from its tables, and where there are none by a proof search within a budget.
#pragma once

#include <pitlab/agents/games/choko/exact/oracle.hpp>
#include <pitlab/agents/solver.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

namespace pitlab::internal {

class ChokoSolver final : public Solver {
 public:
  ChokoSolver(const AnyGame& game, const SolverLimits& limits);

  Solution solve(const AnyState& any) override;
  std::optional<int> value(const AnyState& state) override;
  std::optional<int> value_after(const AnyState& state, Move move) override;
  bool keeps(const AnyState& state, Move move, int value) override {
    return value_after(state, move) == value;
  }
  [[nodiscard]] std::uint64_t nodes() const override { return nodes_; }

 private:
  using State = Choko::State;

  // What a player sets out to force: a result of at least 0 or 1 for himself.
  struct Goal {
    Mover player;
    int least;
  };

  struct Attempt {
    std::array<std::uint64_t, 2> key;
    // For each goal: the depth at which it was proven, and the greatest at which it was not.
    std::array<std::uint8_t, 4> proven_at;
    std::array<std::uint8_t, 4> failed_at;
  };

  [[nodiscard]] State after(State state, Move move) const;
  std::optional<int> known(const State& state);
  bool prove(const State& state, Goal goal, int depth);
  std::optional<int> proven_value(const State& state, int depth);
  int search(const State& state, Solution& solution);
  void extend_line(State state, int value, int depth, Solution& solution);
  void describe_from_tables(const State& state, Solution& solution);
  std::string note_on_limit(State state);
  [[nodiscard]] std::string advice(const State& state) const;

  const AnyGame& game_;
  const Choko& rules_;
  int small_sticks_;
  choko::Oracle tables_;
  ZeroedArray<Attempt> attempts_;
  std::uint64_t budget_;
  std::uint64_t visits_ = 0;
  std::uint64_t nodes_ = 0;
  std::uint64_t node_limit_ = 0;
};

}  // namespace pitlab::internal
