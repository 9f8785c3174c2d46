// Internal. One rating an agent, fitted to all games at once.
//
// The first player's expected score is logistic in (his rating - the other's + an advantage). A
// draw is half a point. Intervals are profiles of that quasi-likelihood, scaled by the scatter
// between openings.
#pragma once

#include <pitlab/experiments/statistics/pairing_results.hpp>

#include <memory>

namespace pitlab::internal {

// The standard deviation of the normal prior on each rating and on the advantage.
inline constexpr double kRatingPriorElo = 1000;

struct RatedPairing {
  int agent;
  int opponent;
  const PairingResults* results;
};

class RatingModel;

// All in Elo. Threads may share it.
class Ratings {
 public:
  // Agents, each with a weight.
  using Contrast = std::vector<std::pair<int, double>>;

  Ratings(int agents, const std::vector<RatedPairing>& pairings);

  // From an arbitrary zero.
  [[nodiscard]] double value(int agent) const;
  // The weights must sum to zero.
  [[nodiscard]] Interval of(const Contrast& contrast) const;
  // From the mean of others.
  [[nodiscard]] Interval lead(int agent, const std::vector<int>& others) const;
  // The slope of the least-squares line through the agents' ratings, at these places.
  [[nodiscard]] Interval slope(const std::vector<std::pair<int, double>>& places) const;
  [[nodiscard]] Interval first_player() const;

 private:
  int agents_;
  std::shared_ptr<const RatingModel> model_;
};

// Agents who each beat the next beyond doubt, the last beating the first; empty if there are none.
std::vector<int> find_circle(int agents, const std::vector<RatedPairing>& pairings);

}  // namespace pitlab::internal
