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

// Says whom each agent reaches, by Warshall's algorithm. An edge leads to each opponent or, with
// `by_points`, to each that conceded points.
std::vector<std::vector<bool>> reachability(std::size_t count,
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
  std::vector matrix(count, std::vector<bool>(count));
  for (std::size_t agent = 0; agent < count; ++agent) {
    for (std::size_t other = 0; other < count; ++other)
      matrix[agent][other] = reaches[agent][other];
  }
  return matrix;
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
      took_points_(reachability(groups_.size(), pairings_, /*by_points=*/true)),
      elos_(groups_.size(), kNoInterval),
      limits_(groups_.size()) {
  std::map<std::ptrdiff_t, std::vector<int>> members;  // By the lowest agent of each group.
  const auto linked = reachability(groups_.size(), pairings_, /*by_points=*/false);
  for (int agent = 0; agent < std::ssize(linked); ++agent) {
    const std::vector<bool>& row = linked[agent];
    members[std::find(row.begin(), row.end(), true) - row.begin()].push_back(agent);
  }
  std::erase_if(members, [](const auto& entry) { return entry.second.size() == 1; });
  for (int number = 1; auto& entry : members) {
    std::vector<int>& group = entry.second;
    std::ranges::stable_sort(group, std::greater(),
                             [&](int agent) { return fit_.value(agent) + correction(agent); });
    const std::vector<int> reference = reference_of(group, anchor);
    const bool has_anchor = std::ranges::count(group, anchor) > 0;
    const double shift = has_anchor ? 0 : mean_rating(reference) - mean_rating(group);
    parallel_for(group.size(), [&](std::size_t i, int /*thread*/) {
      const int agent = group[i];
      const auto [value, low, high] = gap(agent, reference);
      elos_[agent] = {value + shift, low + shift, high + shift};
      limits_[agent] = {
          std::ranges::all_of(reference,
                              [&](int other) -> bool { return took_points_[agent][other]; }),
          std::ranges::all_of(reference,
                              [&](int other) -> bool { return took_points_[other][agent]; })};
      groups_[agent] = number;
    });
    order_.insert(order_.end(), group.begin(), group.end());
    ++number;
  }
}

double RuleSetRatings::mean_rating(const std::vector<int>& agents) const {
  double total = 0;
  for (const int agent : agents) total += fit_.value(agent) + correction(agent);
  return total / static_cast<double>(agents.size());
}

// Against a mean that included an unbounded rating, every interval would be unbounded too. So the
// reference is the largest set of agents whose gaps are all bounded, if any gap is.
std::vector<int> RuleSetRatings::reference_of(const std::vector<int>& group,
                                              std::optional<int> anchor) const {
  if (std::ranges::count(group, anchor) > 0) return {*anchor};
  std::vector<int> largest;
  for (const int agent : group) {
    std::vector<int> peers = group;
    std::erase_if(peers, [&](int other) { return !bounded(agent, other); });
    if (peers.size() > largest.size()) largest = peers;
  }
  return largest.size() > 1 ? largest : group;
}

std::string RuleSetRatings::elo_text(int agent) const {
  const Interval& elo = elos_[agent];
  const auto [below, above] = limits_[agent];
  if (below && above) return elo.low == elo.high ? "0" : signed_text(elo);
  if (!below && !above) return "unbounded";
  return signed_text({below ? elo.low : elo.high, NAN, NAN}) + (below ? " or more" : " or less");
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
