#include <pitlab/experiments/runner/schedule.hpp>

#include <algorithm>
#include <set>

namespace pitlab::internal {

Schedule::Schedule(const std::vector<Config>& configs,
                   const std::function<Stage(const Config&)>& describe)
    : rule_sets_(std::ssize(configs.back().games)) {
  for (const Config& config : configs) {
    const std::vector<std::string> earlier = labels();
    const std::int64_t earlier_pairs = last_.pairs;
    Stage fresh = last_ = describe(config);
    // A stored config of format 1 may have lost an agent to damage.
    for (const auto& [one, other] : last_.meetings) {
      if (std::max(one, other) >= std::ssize(last_.agents))
        throw std::range_error("an agent is missing");
    }
    std::erase_if(fresh.meetings,
                  [&, known = std::set(earlier.begin(), earlier.end())](auto meeting) {
                    return known.contains(fresh.agents[meeting.first]->label) &&
                           known.contains(fresh.agents[meeting.second]->label);
                  });
    append(fresh, 0, earlier_pairs);
    append(last_, earlier_pairs, last_.pairs);
  }
}

void Schedule::append(Stage stage, std::int64_t first_opening, std::int64_t end_opening) {
  const std::int64_t added =
      rule_sets_ * std::ssize(stage.meetings) * (end_opening - first_opening);
  if (added > 0) segments_.push_back({pairs_, first_opening, std::move(stage)});
  pairs_ += added;
}

Pairing Schedule::pairing(std::int64_t pair, const std::string& /*note*/) const {
  const Segment& segment = *std::find_if(segments_.rbegin(), segments_.rend(),
                                         [pair](const Segment& s) { return s.first_pair <= pair; });
  const auto [round, place] =
      std::div(pair - segment.first_pair, std::ssize(segment.stage.meetings));
  const auto [one, other] = segment.stage.meetings[place];
  return {static_cast<std::size_t>(round % rule_sets_), segment.first_opening + round / rule_sets_,
          segment.stage.agents[one], segment.stage.agents[other]};
}

std::vector<std::string> Schedule::labels() const {
  std::vector<std::string> found;
  found.reserve(last_.agents.size());
  for (const AgentPointer& agent : last_.agents) found.push_back(agent->label);
  return found;
}

}  // namespace pitlab::internal
