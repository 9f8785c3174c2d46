#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/report/results/rule_set_ratings.hpp>

#include <boost/dynamic_bitset.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

std::vector<RatedPairing> pairings_under(const Tally& tally, std::size_t rule_set) {
  std::vector<RatedPairing> pairings;
  for (const auto& [key, pairing] : tally.pairings()) {
    if (key.game == rule_set && key.agent != key.opponent)
      pairings.push_back({key.agent, key.opponent, &pairing.results});
  }
  return pairings;
}

// Labels each agent with the lowest agent of its strongly connected component, using Warshall's
// algorithm. An edge leads to each opponent or, with `by_points`, to each that conceded points.
std::vector<std::size_t> strong_components(std::size_t count,
                                           const std::vector<RatedPairing>& pairings,
                                           bool by_points) {
  std::vector<boost::dynamic_bitset<>> reaches(count, boost::dynamic_bitset<>(count));
  for (const auto& [agent, opponent, results] : pairings) {
    const auto [lost, drawn, won] = results->agent_outcomes();
    reaches[agent][opponent] |= !by_points || won + drawn > 0;
    reaches[opponent][agent] |= !by_points || lost + drawn > 0;
  }
  for (std::size_t via = 0; via < count; ++via) {
    reaches[via][via] = true;
    for (auto& row : reaches) {
      if (row[via]) row |= reaches[via];
    }
  }
  std::vector<std::size_t> component(count);
  for (std::size_t agent = 0; agent < count; ++agent) {
    while (!reaches[agent][component[agent]] || !reaches[component[agent]][agent])
      ++component[agent];
  }
  return component;
}

}  // namespace

RuleSetRatings::RuleSetRatings(const Tally& tally, std::size_t rule_set, std::optional<int> anchor,
                               std::optional<Interval> measured_lead)
    : tally_(tally),
      rule_set_(rule_set),
      pairings_(pairings_under(tally, rule_set)),
      fit_(static_cast<int>(tally.labels().size()), pairings_),
      measured_lead_(measured_lead),
      groups_(tally.labels().size()),
      strong_components_(strong_components(groups_.size(), pairings_, /*by_points=*/true)),
      elos_(groups_.size(), kNoInterval) {
  std::map<std::size_t, std::vector<int>> members;
  const auto components = strong_components(groups_.size(), pairings_, /*by_points=*/false);
  for (int agent = 0; agent < std::ssize(components); ++agent)
    members[components[agent]].push_back(agent);
  std::erase_if(members, [](const auto& entry) { return entry.second.size() == 1; });
  for (int number = 1; auto& entry : members) {
    std::vector<int>& group = entry.second;
    std::ranges::stable_sort(group, std::greater(),
                             [&](int agent) { return fit_.value(agent) + correction(agent); });
    const std::vector<int> reference =
        std::ranges::count(group, anchor) > 0 ? std::vector{*anchor} : group;
    parallel_for(group.size(), [&](std::size_t i, int /*thread*/) {
      elos_[group[i]] = gap(group[i], reference);
      groups_[group[i]] = number;
    });
    order_.insert(order_.end(), group.begin(), group.end());
    ++number;
  }
}

double RuleSetRatings::correction(int agent) const {
  return measured_lead_ && agent == 0 ? measured_lead_->value - (fit_.value(0) - fit_.value(1)) : 0;
}

Interval RuleSetRatings::gap(int agent, const std::vector<int>& others) const {
  if (measured_lead_ && others.size() == 1 && agent + others[0] == 1) {
    const auto [value, low, high] = *measured_lead_;
    return agent == 0 ? Interval{value, low, high} : Interval{-value, -high, -low};
  }
  double shift = correction(agent);
  for (const int other : others) shift -= correction(other) / static_cast<double>(others.size());
  const auto [value, low, high] = fit_.elo_difference(agent, others);
  return {value + shift, low + shift, high + shift};
}

std::optional<Interval> RuleSetRatings::score(int agent, int opponent) const {
  for (const PairingKey key :
       {PairingKey{rule_set_, agent, opponent}, {rule_set_, opponent, agent}}) {
    const auto found = tally_.pairings().find(key);
    if (agent == opponent || found == tally_.pairings().end()) continue;
    Estimate estimate = found->second.results.agent_score();
    if (key.agent != agent) estimate.mean = 1 - estimate.mean;
    return wilson_interval(estimate);
  }
  return {};
}

std::array<std::int64_t, 3> RuleSetRatings::outcomes(int agent) const {
  std::array<std::int64_t, 3> total{};
  for (const RatedPairing& pairing : pairings_) {
    if (pairing.agent != agent && pairing.opponent != agent) continue;
    const auto counts = pairing.results->agent_outcomes();
    for (int i = 0; i < 3; ++i) total[i] += counts[pairing.agent == agent ? i : 2 - i];
  }
  return total;
}

}  // namespace pitlab::internal
