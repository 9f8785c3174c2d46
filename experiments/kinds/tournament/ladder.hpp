// Internal. A tournament in which only agents of near strength play at length.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

// Newcomers are placed by rounds of short meetings, ever closer in strength. Then each takes a rung
// beside the two nearest. How many games that makes is known beforehand; who plays them is in the
// notes, one for each round and rule set.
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
  // Agents who join the ladders of some rule sets together.
  struct Intake {
    std::vector<std::size_t> rule_sets;
    std::vector<int> agents;  // Its stage's, as places in `agents_`. Notes hold places in this.
    std::vector<int> newcomers;
    std::int64_t rungs_note = 0;

    [[nodiscard]] std::int64_t rungs() const;
  };

  struct Phase {
    std::size_t intake;
    std::optional<int> round;  // Of placing. Without one, the rungs are played.
    std::int64_t first_note;
    std::int64_t meetings;  // Under each rule set.
    std::int64_t first_opening;
    std::int64_t first_pair;
    std::int64_t pairs;

    [[nodiscard]] std::int64_t end_pair() const { return first_pair + pairs; }
  };

  void admit(const Intake& intake, std::int64_t pairs);
  void append(Phase phase, std::int64_t openings);
  [[nodiscard]] const Phase& phase_of(std::int64_t pair) const;
  // `elo` has a rating for each of the intake's agents.
  [[nodiscard]] std::string meetings_note(const Phase& phase, const std::vector<double>& elo) const;

  std::uint64_t seed_;
  std::vector<AgentPointer> agents_;
  std::vector<Intake> intakes_;
  std::vector<Phase> phases_;
  std::int64_t notes_ = 0;
};

}  // namespace pitlab::internal
