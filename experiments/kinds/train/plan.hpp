// Internal. Who plays each game of a training, and the loop that plays and learns in turn.
#pragma once

#include <pitlab/experiments/kinds/train/generation.hpp>
#include <pitlab/experiments/kinds/train/schedule.hpp>
#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

class TrainPlan final : public Plan {
 public:
  static constexpr const char* kTrainedLabel = "trained";
  static constexpr const char* kUntrainedLabel = "untrained";
  // The name of the agent as it was before training.
  static std::string baseline_label(const Config& config) {
    return config.has("baseline") ? config.text("baseline") : kUntrainedLabel;
  }

  // Takes the config of each of the run's stages, oldest first.
  explicit TrainPlan(const std::vector<Config>& configs);

  [[nodiscard]] std::int64_t games() const override {
    return 2 * schedule_.phases().back().end_pair;
  }
  // This includes the validations that an extension has replaced.
  [[nodiscard]] std::int64_t trials() const override {
    return schedule_.phases().back().first_pair;
  }
  [[nodiscard]] std::optional<std::int64_t> note_of(std::int64_t pair) const override {
    return schedule_.phase_of(pair).generation;
  }
  [[nodiscard]] Pairing pairing(std::int64_t pair, const std::string& note) const override;
  void play(Executor& executor) const override;
  [[nodiscard]] std::string typical_note(const Experiment& experiment) const override {
    return first_generation(experiment).note();
  }
  [[nodiscard]] double fitting_seconds(const Experiment& experiment) const override;
  [[nodiscard]] std::vector<AgentPointer> agents_to_check() const override;
  [[nodiscard]] std::vector<AgentPointer> rated_agents(Store& store) const override;
  [[nodiscard]] std::size_t pairings_per_rule_set() const override { return 2 * opponents_.size(); }

  [[nodiscard]] const TrainingSchedule& schedule() const { return schedule_; }
  [[nodiscard]] const std::vector<AgentPointer>& opponents() const { return opponents_; }

 private:
  // Null stands for the untrained network.
  [[nodiscard]] AgentPointer agent_with(const NetworkPointer& network, std::string label) const;
  [[nodiscard]] Generation first_generation(const Experiment& experiment) const;
  // The latest stored network that has all the self-play before it in the store.
  [[nodiscard]] int generation_to_resume(const StoreWriter& writer) const;

  Config config_;
  AgentPointer untrained_;
  std::vector<AgentPointer> opponents_;
  TrainingSchedule schedule_;
  SelfPlay self_play_;
};

}  // namespace pitlab::internal
