// Internal. Tells the openings that separate agents from those that do not.
#pragma once

#include <pitlab/experiments/config/openings.hpp>

namespace pitlab::internal {

// The agent that values openings. Throws InputError for a game that it cannot search.
Spec judge_spec(const Registry& registry, const AnyGame& game);

// A fixed search values each opening. Where most games are decisive, the most level openings are
// kept; where most are drawn, the most uneven. Stored runs depend on every number in it.
class BalanceJudge {
 public:
  // Its standard is set by random openings of so many plies. Throws InputError for a game that
  // cannot be searched.
  BalanceJudge(const Registry& registry, const AnyGame& game, int plies = 6);

  bool keeps(const Opening& opening);

 private:
  struct Standard {
    double least;
    double most;
  };

  double imbalance(const Opening& opening);
  bool mostly_drawn(int plies);
  Standard set_standard(int plies);

  const AnyGame* game_;
  std::unique_ptr<Agent> search_;
  Standard standard_{};
};

}  // namespace pitlab::internal
