// Internal. The tournament format "ladder", where only agents of similar strength play at length.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

// A matchup is two agents that play each other. New agents first get provisional ratings from
// placement rounds of short matchups. Then each plays a full-length main matchup against the two
// nearest in rating. The number of games is known in advance, but the matchups depend on results,
// so the run stores each round's matchups under each rule set, as a numbered string called a note.
class Ladder final : public Plan {
 public:
  explicit Ladder(const std::vector<Config>& configs);

  [[nodiscard]] std::int64_t games() const override { return 2 * phases_.back().end_pair(); }
  [[nodiscard]] std::optional<std::int64_t> note_of(std::int64_t pair) const override;
  [[nodiscard]] Pairing pairing(std::int64_t pair, const std::string& note) const override;
  void play(Executor& executor) const override;
  [[nodiscard]] std::vector<AgentPointer> agents_to_check() const override { return agents_; }
  [[nodiscard]] std::size_t pairings_per_rule_set() const override;

 private:
  // Agents that join the ladders of some rule sets together, when a run starts or is extended.
  struct Cohort {
    std::vector<std::size_t> rule_sets;
    std::vector<int> agents;     // Old and new agents, as indices into `agents_`.
    std::vector<int> newcomers;  // Indices into `agents`, as the notes' numbers are too.
    std::int64_t main_note = 0;  // The first of the notes that list the main matchups.

    [[nodiscard]] std::int64_t main_matchups() const;
  };

  // Consecutive pairs of games that make up a cohort's placement round, or its main matchups.
  struct Phase {
    std::size_t cohort;
    std::optional<int> placement_round;  // Empty for the main matchups.
    std::int64_t first_note;  // The phase has a note for each rule set, numbered from this.
    std::int64_t matchups;    // Under each rule set.
    std::int64_t first_opening = 0;
    std::int64_t first_pair = 0;
    std::int64_t pairs = 0;

    [[nodiscard]] std::int64_t end_pair() const { return first_pair + pairs; }
  };

  void add_cohort(const Cohort& cohort, std::int64_t pairs);
  // Appends the phase, in which each matchup plays `openings` pairs of games.
  void add_phase(Phase phase, std::int64_t openings);
  [[nodiscard]] const Phase& phase_of(std::int64_t pair) const;
  // Chooses the phase's matchups, given a rating in `elo` for each of the cohort's agents.
  [[nodiscard]] std::string matchups_note(const Phase& phase, const std::vector<double>& elo) const;

  std::uint64_t seed_;
  std::vector<AgentPointer> agents_;
  std::vector<Cohort> cohorts_;
  std::vector<Phase> phases_;
  std::int64_t note_count_ = 0;
};

}  // namespace pitlab::internal
