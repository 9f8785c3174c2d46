// Internal. The order of a training's games. Generation N is the network that has learnt from the
// self-play of the N generations before it. At a checkpoint a generation also plays the opponents,
// and the validation games come last. Raising max_games appends more generations and a new
// validation.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

class TrainingSchedule {
 public:
  struct Phase {
    enum class Kind { kSelfPlay, kCheckpoint, kValidation };

    Kind kind;
    int generation;  // The generation whose network plays.
    std::int64_t first_pair;
    std::int64_t end_pair;
    std::int64_t first_opening = 0;  // Of a validation.
  };

  // How one generation is made from the one before.
  struct Step {
    std::int64_t games_learnt = 0;  // The games of self-play, from the start of the run.
    double rate_share = 0;          // Of the config's learning rate.
    bool is_checkpoint = false;
    // The run stores only some networks. It can fit the others again from the games.
    bool stores_network = true;
  };

  // Takes the config of each of the run's stages, oldest first.
  TrainingSchedule(const std::vector<Config>& configs, std::int64_t opponents);

  [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
  [[nodiscard]] const Phase& phase_of(std::int64_t pair) const;
  [[nodiscard]] const Step& step_to(int generation) const { return steps_[generation]; }
  [[nodiscard]] int last_generation() const { return static_cast<int>(steps_.size()) - 1; }

 private:
  void add_phase(Phase::Kind kind, std::int64_t pairs);
  void add_generations(std::int64_t self_play_pairs, std::int64_t checkpoint_pairs);

  std::vector<Phase> phases_;
  std::vector<Step> steps_{Step()};  // By generation.
};

}  // namespace pitlab::internal
