// Internal. The ratings of the agents that played each other under one rule set.
#pragma once

#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/statistics/ratings.hpp>

namespace pitlab::internal {

// An agent is an index into Tally::labels(). The rule set must stay current in the tally. A
// group is a connected component of agents, so no chain of games links two groups.
class RuleSetRatings {
 public:
  // A `measured_lead` of agent 0 over agent 1 takes the place of the fitted one.
  RuleSetRatings(const Tally& tally, std::size_t rule_set, std::optional<int> anchor,
                 std::optional<Interval> measured_lead = {});

  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] std::size_t rule_set() const { return rule_set_; }
  [[nodiscard]] Row game() const { return game_columns(tally_.config(), rule_set_); }
  [[nodiscard]] std::string title() const { return tally_.config().title(rule_set_); }
  [[nodiscard]] const std::string& label(int agent) const { return tally_.labels()[agent]; }
  [[nodiscard]] const std::vector<RatedPairing>& pairings() const { return pairings_; }
  [[nodiscard]] const Ratings& fit() const { return fit_; }

  // The agents that had an opponent, by group and then by falling rating.
  [[nodiscard]] const std::vector<int>& order() const { return order_; }
  // The agent's group, numbered from 1, or 0 if the agent had no opponent.
  [[nodiscard]] int group(int agent) const { return groups_[agent]; }
  [[nodiscard]] int group_count() const { return order_.empty() ? 0 : group(order_.back()); }
  // The rating relative to the anchor. In a group without the anchor, the mean rating is 0.
  [[nodiscard]] const Interval& elo(int agent) const { return elos_[agent]; }
  // Whether the games, and not just the prior, limit the rating from below and from above.
  struct Limits {
    bool below = false;
    bool above = false;
  };
  [[nodiscard]] Limits limits(int agent) const { return limits_[agent]; }
  // The rating with its interval, or only the end of it that the games set.
  [[nodiscard]] std::string elo_text(int agent) const;
  // The agent's lead over the mean of the others.
  [[nodiscard]] Interval gap(int agent, const std::vector<int>& others) const;
  // Whether the games bound the rating gap: each agent took points from the other, directly or
  // through a chain of agents. Otherwise only the prior limits the gap.
  [[nodiscard]] bool bounded(int one, int other) const {
    return took_points_[one][other] && took_points_[other][one];
  }

  // The agent's head-to-head score against the opponent, if they played.
  [[nodiscard]] std::optional<Interval> score(int agent, int opponent) const;
  // The agent's losses, draws and wins against all opponents.
  [[nodiscard]] std::array<std::int64_t, 3> outcomes(int agent) const;

 private:
  [[nodiscard]] double mean_rating(const std::vector<int>& agents) const;
  // The agents against whose mean rating the intervals are taken.
  [[nodiscard]] std::vector<int> reference_of(const std::vector<int>& group,
                                              std::optional<int> anchor) const;
  // What must be added to the agent's fitted rating, for agent 0 to have its measured lead.
  [[nodiscard]] double correction(int agent) const;

  const Tally& tally_;
  std::size_t rule_set_;
  std::vector<RatedPairing> pairings_;
  Ratings fit_;
  std::optional<Interval> measured_lead_;
  std::vector<int> order_;
  std::vector<int> groups_;
  // By agent and opponent: whether the one took points from the other, directly or through others.
  std::vector<std::vector<bool>> took_points_;
  std::vector<Interval> elos_;
  std::vector<Limits> limits_;
};

}  // namespace pitlab::internal
