// Internal. The positions of recent self-play games, each with its targets for training.
#pragma once

#include <pitlab/agents/network/learner.hpp>
#include <pitlab/agents/network/network.hpp>
#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/store/replay.hpp>

#include <deque>

namespace pitlab::internal {

class ReplayBuffer {
 public:
  static constexpr int kGenerationsKept = 8;

  // `agent` has the options of the search that plays.
  ReplayBuffer(const AnyGame& game, const Options& agent, const Config& config);

  // Returns a learner that starts from these weights, and suits the game's targets.
  [[nodiscard]] Learner learner_from(const Weights& weights) const;

  // Adds a game's positions, and drops old ones. Generations must not decrease from call to call.
  void add(const GameRecord& record, int generation);
  // Trains on samples of the whole buffer, and returns the processor time that it took. The number
  // of positions of `generation`, the latest, sets the number of samples.
  double train(Learner& learner, const Network& network, int generation,
               double learning_rate) const;

 private:
  struct Example {
    AnyState state;
    float target;  // This and `lead` are for the player to move.
    float lead;
    std::optional<Move> best_move;
    int generation;
  };

  [[nodiscard]] float to_target_scale(double search_value) const;
  void fill(Sample& sample, const Example& example, int symmetry, const Network& network,
            std::vector<Input>& inputs) const;

  const AnyGame& game_;
  bool learns_margins_;  // Whether targets are score margins, rather than results from -1 to 1.
  std::optional<double> eval_scale_;  // Set only for MCTS, whose values are rewards from 0 to 1.
  float lambda_;
  float discount_;  // Without one, a winning player would have no reason to make progress.
  float weight_decay_;
  std::uint64_t seed_;
  std::deque<Example> examples_;
  int latest_generation_ = -1;
  std::int64_t latest_examples_ = 0;  // Of that generation, counting any that were dropped.
  Replay replay_;
};

}  // namespace pitlab::internal
