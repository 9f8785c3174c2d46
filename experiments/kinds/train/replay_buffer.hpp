// Internal. The positions of recent self-play games, each with its target value for training.
#pragma once

#include <pitlab/agents/network/weights.hpp>
#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/store/replay.hpp>

#include <deque>

namespace pitlab::internal {

class ReplayBuffer {
 public:
  static constexpr int kGenerationsKept = 12;

  // `agent` has the options of the search that plays.
  ReplayBuffer(const AnyGame& game, const Options& agent, const Config& config);

  // Adds a game's positions, and drops old ones. Generations must not decrease from call to call.
  void add(const GameRecord& record, int generation);
  // Returns `weights` after training on samples of the whole buffer. `generation` is the latest
  // one, whose number of examples sets the number of steps.
  [[nodiscard]] Weights train(Weights weights, int generation, double learning_rate) const;

 private:
  struct Example {
    AnyState state;
    float target;  // From the point of view of the player to move.
    int generation;
  };

  [[nodiscard]] float to_target_scale(double search_value) const;

  const AnyGame& game_;
  bool learns_margins_;  // Whether targets are score margins, rather than results from -1 to 1.
  std::optional<double> eval_scale_;  // Set only for MCTS, whose values are rewards from 0 to 1.
  float lambda_;
  std::uint64_t seed_;
  std::deque<Example> examples_;
  Replay replay_;
};

}  // namespace pitlab::internal
