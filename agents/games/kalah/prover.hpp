// Internal. Null-window search of Kalah down to its endgame table, for MarginSolver.
#pragma once

#include <pitlab/agents/games/kalah/endgames.hpp>
#include <pitlab/agents/solvers/bounds_table.hpp>

#include <optional>

namespace pitlab::internal {

class KalahProver {
 public:
  KalahProver(const Kalah& rules, std::size_t memory_bytes);

  static bool is_quick(const Kalah& rules) { return rules.max_margin() <= 36; }
  // Returns whether the mover can improve the margin by at least `gain` in the rest of the game.
  bool can_gain(const Kalah::State& state, int gain);
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  static BoundsTable::Key key_of(KalahRows rows) {
    return {rows.mine | rows.theirs << 48, static_cast<std::uint32_t>(rows.theirs >> 16)};
  }

  // `probe`, `probe_after` and `search` are fail-soft: a result of at least `gain` is a lower bound
  // on the mover's gain, and any other is an upper bound. `gain` must have the parity of the seeds
  // in the rows. The probes do no search, and return nothing if no known bound decides.
  [[nodiscard]] std::optional<int> probe(KalahRows rows, int gain) const;
  [[nodiscard]] std::optional<int> probe_after(const KalahTransition& transition, int gain) const;
  int search(KalahRows rows, int gain);

  void prefetch(KalahRows rows) const;

  const Kalah& rules_;
  KalahEndgames endgames_;
  BoundsTable table_;
  std::uint64_t nodes_ = 0;
};

}  // namespace pitlab::internal
