// Internal. A plan in which the same agents meet again and again, under every rule set.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

// The rule sets of one stage of a run, as indices into those of the last stage.
struct RuleSetsOfStage {
  std::vector<std::size_t> all;
  std::vector<std::size_t> known;  // The previous stage had these too.
  std::vector<std::size_t> added;
};

RuleSetsOfStage rule_sets_of_stage(const std::vector<Config>& configs, std::size_t stage);

// Every pairing plays its first pair before any plays its second, so a run that is cut short is
// still balanced. Each later stage appends the games that the earlier ones lacked.
class Schedule : public Plan {
 public:
  // Who meets whom, and how often, in one config.
  struct Lineup {
    std::vector<AgentPointer> agents;
    std::vector<std::pair<int, int>> meetings;  // Pairs of indices into `agents`.
    std::int64_t pairs;                         // Pairs of games for each meeting and rule set.
  };

  // Calls `describe` with each stage's config, oldest first.
  Schedule(const std::vector<Config>& configs,
           const std::function<Lineup(const Config&)>& describe);

  [[nodiscard]] std::int64_t games() const override { return 2 * pairs_; }
  [[nodiscard]] Pairing pairing(std::int64_t pair, const std::string& note) const override;
  [[nodiscard]] std::vector<AgentPointer> agents_to_check() const override { return last_.agents; }
  [[nodiscard]] std::size_t pairings_per_rule_set() const override { return last_.meetings.size(); }

 private:
  // A range of pairs that cycles through the meetings, then the rule sets, then the openings.
  struct Segment {
    std::int64_t first_pair;
    std::int64_t first_opening;
    std::vector<std::size_t> rule_sets;
    Lineup lineup;
  };

  void append(Lineup lineup, const std::vector<std::size_t>& rule_sets, std::int64_t first_opening,
              std::int64_t end_opening);

  Lineup last_{};
  std::vector<Segment> segments_;
  std::int64_t pairs_ = 0;
};

}  // namespace pitlab::internal
