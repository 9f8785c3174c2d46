#include <pitlab/experiments/runner/schedule.hpp>

#include <algorithm>
#include <set>

namespace pitlab::internal {

RuleSetsOfStage rule_sets_of_stage(const std::vector<Config>& configs, std::size_t stage) {
  RuleSetsOfStage sets;
  const Config& config = configs[stage];
  for (std::size_t i = 0; i < config.games.size(); ++i) {
    const auto index_in = [&](const Config& other) {
      return other.find_rule_set(config.games[i], config.budgets[i]);
    };
    const std::size_t index = index_in(configs.back());
    if (index == configs.back().games.size()) throw std::range_error("a rule set is missing");
    const bool known = stage > 0 && index_in(configs[stage - 1]) < configs[stage - 1].games.size();
    (known ? sets.known : sets.added).push_back(index);
    sets.all.push_back(index);
  }
  return sets;
}

Schedule::Schedule(const std::vector<Config>& configs,
                   const std::function<Lineup(const Config&)>& describe) {
  for (std::size_t stage = 0; stage < configs.size(); ++stage) {
    std::set<std::string> known;
    for (const AgentPointer& agent : last_.agents) known.insert(agent->label);
    const std::int64_t earlier_pairs = last_.pairs;
    last_ = describe(configs[stage]);
    // A stored config of format 1 may have lost an agent to damage.
    for (const auto& [one, other] : last_.meetings) {
      if (std::max(one, other) >= std::ssize(last_.agents))
        throw std::range_error("an agent is missing");
    }
    Lineup new_meetings = last_;
    std::erase_if(new_meetings.meetings, [&](auto meeting) {
      return known.contains(new_meetings.agents[meeting.first]->label) &&
             known.contains(new_meetings.agents[meeting.second]->label);
    });
    const RuleSetsOfStage rule_sets = rule_sets_of_stage(configs, stage);
    append(new_meetings, rule_sets.known, 0, earlier_pairs);
    append(last_, rule_sets.added, 0, earlier_pairs);
    append(last_, rule_sets.all, earlier_pairs, last_.pairs);
  }
}

void Schedule::append(Lineup lineup, const std::vector<std::size_t>& rule_sets,
                      std::int64_t first_opening, std::int64_t end_opening) {
  const std::int64_t added =
      std::ssize(rule_sets) * std::ssize(lineup.meetings) * (end_opening - first_opening);
  if (added > 0) segments_.push_back({pairs_, first_opening, rule_sets, std::move(lineup)});
  pairs_ += added;
}

Pairing Schedule::pairing(std::int64_t pair, const std::string& /*note*/) const {
  const Segment& segment = *std::find_if(segments_.rbegin(), segments_.rend(),
                                         [pair](const Segment& s) { return s.first_pair <= pair; });
  const auto [cycle, index] =
      std::div(pair - segment.first_pair, std::ssize(segment.lineup.meetings));
  const auto [opening, rule_set] = std::div(cycle, std::ssize(segment.rule_sets));
  const auto [one, other] = segment.lineup.meetings[index];
  return {segment.rule_sets[rule_set], segment.first_opening + opening, segment.lineup.agents[one],
          segment.lineup.agents[other]};
}

}  // namespace pitlab::internal
