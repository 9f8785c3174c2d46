// Internal. Elo ratings, fitted to all games at once by a Bradley-Terry model. The first player's
// expected score is logistic in the rating difference plus a first-move advantage. A draw is half a
// point. Intervals are profiles of that quasi-likelihood, scaled by a cluster-robust variance.
#pragma once

#include <pitlab/experiments/statistics/pairing_results.hpp>

#include <memory>

namespace pitlab::internal {

struct RatedPairing {
  int agent;
  int opponent;
  const PairingResults* results;
};

class RatingModel;

// Every result is in Elo. The methods are thread-safe.
class Ratings {
 public:
  Ratings(int agents, const std::vector<RatedPairing>& pairings);

  // The agent's rating, on a scale whose zero is arbitrary.
  [[nodiscard]] double value(int agent) const;
  // The agent's rating minus the mean rating of `others`.
  [[nodiscard]] Interval elo_difference(int agent, const std::vector<int>& others) const;
  // The least-squares slope of rating against x. Each point is an agent and its x.
  [[nodiscard]] Interval slope(const std::vector<std::pair<int, double>>& points) const;
  [[nodiscard]] Interval first_move_advantage() const;

 private:
  int agents_;
  std::shared_ptr<const RatingModel> model_;
};

// Returns a cycle of agents in which each beats the next significantly. It is empty if none exists.
std::vector<int> find_cycle(int agents, const std::vector<RatedPairing>& pairings);

}  // namespace pitlab::internal
