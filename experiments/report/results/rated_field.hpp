// Internal. The agents who met under one rule set, and their ratings.
#pragma once

#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/statistics/ratings.hpp>

namespace pitlab::internal {

// Agents are places among the tally's labels. The tally must stay at this rule set's group.
class RatedField {
 public:
  RatedField(const Tally& tally, std::size_t rule_set, std::optional<int> anchor);

  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] std::size_t rule_set() const { return rule_set_; }
  [[nodiscard]] const std::string& game() const { return tally_.config().games[rule_set_]; }
  [[nodiscard]] const std::string& label(int agent) const { return tally_.labels()[agent]; }
  [[nodiscard]] const std::vector<RatedPairing>& pairings() const { return pairings_; }
  [[nodiscard]] const Ratings& fit() const { return fit_; }

  // Those who met another: by group, and in each from the highest rated down.
  [[nodiscard]] const std::vector<int>& order() const { return order_; }
  // From 1, or 0 for one who met nobody. No chain of games links two groups.
  [[nodiscard]] int group(int agent) const { return groups_[agent]; }
  // From the anchor, or in a group without it from the mean.
  [[nodiscard]] const Interval& elo(int agent) const { return elos_[agent]; }
  // False if only sweeps link them. The games then give the gap no upper limit, and the prior does.
  [[nodiscard]] bool bounded(int one, int other) const { return circles_[one] == circles_[other]; }

  // Of their own games, if they met.
  [[nodiscard]] std::optional<Interval> score(int agent, int opponent) const;
  // Lost, drawn and won.
  [[nodiscard]] std::array<std::int64_t, 3> outcomes(int agent) const;

 private:
  const Tally& tally_;
  std::size_t rule_set_;
  std::vector<RatedPairing> pairings_;
  Ratings fit_;
  std::vector<int> order_;
  std::vector<int> groups_;
  std::vector<std::size_t> circles_;
  std::vector<Interval> elos_;
};

}  // namespace pitlab::internal
