// Internal. The schedule of a training run. Generation N is the network that has learnt from the
// self-play of the N generations before it. At a checkpoint a generation also plays the opponents,
// and the validation games come last. The run stores generation N beside its games, as note N.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

class ReplayBuffer;

struct Generation {
  std::string network;                    // The bytes of a safetensors file.
  std::int64_t learning_nanoseconds = 0;  // Processor time so far, not counting the games.
  // Only at a checkpoint: the number of solved test positions, and the agent's mistakes in them.
  std::int64_t positions = 0;
  std::int64_t mistakes = 0;

  static Generation read(Store& store, std::int64_t number);
  static void fields(auto& self, auto& visit) {
    visit(self.network, self.learning_nanoseconds, self.positions, self.mistakes);
  }
};

class TrainPlan final : public Plan {
 public:
  static constexpr const char* kTrainedLabel = "trained";
  static constexpr const char* kUntrainedLabel = "untrained";
  // The name of the agent as it was before training.
  static std::string baseline_label(const Config& config) {
    return config.has("baseline") ? config.text("baseline") : kUntrainedLabel;
  }

  struct Phase {
    enum class Kind { kSelfPlay, kCheckpoint, kValidation };

    Kind kind;
    int generation;  // The generation whose network plays.
    std::int64_t first_pair;
    std::int64_t end_pair;
  };

  explicit TrainPlan(const Config& config);

  [[nodiscard]] std::int64_t games() const override { return 2 * phases_.back().end_pair; }
  [[nodiscard]] std::int64_t trials() const override { return phases_.back().first_pair; }
  [[nodiscard]] std::optional<std::int64_t> note_of(std::int64_t pair) const override {
    return phase_of(pair).generation;
  }
  [[nodiscard]] Pairing pairing(std::int64_t pair, const std::string& note) const override;
  void play(Executor& executor) const override;
  [[nodiscard]] std::vector<AgentPointer> agents_to_check() const override;
  [[nodiscard]] std::vector<AgentPointer> rated_agents(Store& store) const override;
  [[nodiscard]] std::size_t pairings_per_rule_set() const override { return 2 * opponents_.size(); }

  [[nodiscard]] const Phase& phase_of(std::int64_t pair) const;
  [[nodiscard]] const std::vector<AgentPointer>& opponents() const { return opponents_; }
  // The games of self-play from which a generation's network has learnt.
  [[nodiscard]] std::int64_t games_before(int generation) const {
    return 2 * (config_.pairs("max_games") * generation / generations_);
  }

 private:
  // `network` is a Generation's. An empty one stands for the untrained network.
  [[nodiscard]] AgentPointer agent_with(std::string_view network, std::string label) const;
  [[nodiscard]] Generation first_generation(const Experiment& experiment) const;
  // Trains the network of `last`, which is generation `number`, on the buffer.
  [[nodiscard]] Generation next_generation(const Generation& last, int number,
                                           const ReplayBuffer& buffer) const;

  Config config_;
  AgentPointer untrained_;
  std::vector<AgentPointer> opponents_;
  int generations_;
  std::vector<Phase> phases_;
};

}  // namespace pitlab::internal
