// Internal. Null-window search of Kalah, down to its endgame table.
#pragma once

#include <pitlab/agents/games/kalah/endgames.hpp>
#include <pitlab/agents/solvers/bounds_table.hpp>

#include <optional>

namespace pitlab::internal {

class KalahProver {
 public:
  KalahProver(const Kalah& rules, std::size_t memory_bytes);

  static bool is_quick(const Kalah& rules) { return rules.max_margin() <= 36; }
  // Whether the mover can improve his margin by at least `gain` in the rest of the game.
  bool can_gain(const Kalah::State& state, int gain);
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  static BoundsTable::Key key_of(KalahRows rows) {
    return {rows.mine | rows.theirs << 48, static_cast<std::uint32_t>(rows.theirs >> 16)};
  }

  // These return a bound that settles the question: the mover gains at least that much if it
  // reaches `gain`, and at most that much if not. `gain` must have the parity of the seeds.
  [[nodiscard]] std::optional<int> known(KalahRows rows, int gain) const;
  [[nodiscard]] std::optional<int> known_after(const KalahStep& step, int gain) const;
  int search(KalahRows rows, int gain);

  void prefetch(KalahRows rows) const;

  const Kalah& rules_;
  KalahEndgames endgames_;
  BoundsTable table_;
  std::uint64_t nodes_ = 0;
};

}  // namespace pitlab::internal
