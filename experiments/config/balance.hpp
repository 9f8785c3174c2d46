// Internal. The filter behind "balanced": it keeps the openings that best tell agents apart.
#pragma once

#include <pitlab/experiments/config/openings.hpp>

namespace pitlab::internal {

// The alpha-beta agent that values openings. Throws InputError if it cannot search the game.
Spec judge_spec(const Registry& registry, const AnyGame& game);

// An opening's imbalance is the absolute value that a fixed search gives it. If most games are
// decisive, the least imbalanced openings are kept; if most are drawn, the most imbalanced. Stored
// runs regenerate their openings, so no constant of this filter may change.
class BalanceFilter {
 public:
  // Calibrates on random openings of length `plies`. Throws InputError for an unsuitable game.
  BalanceFilter(const Registry& registry, const AnyGame& game, int plies = 6);

  bool keeps(const Opening& opening);

 private:
  struct ImbalanceRange {
    double min;
    double max;
  };

  double imbalance(const Opening& opening);
  bool mostly_drawn(int plies);
  ImbalanceRange calibrate(int plies);

  const AnyGame& game_;
  std::unique_ptr<Agent> search_;
  ImbalanceRange accepted_{};
};

}  // namespace pitlab::internal
