// Internal. The positions of recent self-play, each with the value that the network should give it.
#pragma once

#include <pitlab/agents/network/weights.hpp>
#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/store/replay.hpp>

#include <deque>

namespace pitlab::internal {

class Experience {
 public:
  static constexpr int kGenerationsKept = 12;

  // `agent` has the options of the search that plays.
  Experience(const AnyGame& game, const Options& agent, const Config& config);

  // Games must come in order.
  void add(const GameRecord& record, int generation);
  // The weights after learning from this generation, the latest, and those before it.
  [[nodiscard]] Weights teach(Weights weights, int generation, double rate) const;

 private:
  struct Example {
    AnyState state;
    float target;  // For the mover.
    int generation;
  };

  [[nodiscard]] float target_of(double search_value) const;

  const AnyGame& game_;
  bool margins_;
  std::optional<double> eval_scale_;  // Only for mcts, whose values are rewards.
  float lambda_;
  std::uint64_t seed_;
  std::deque<Example> examples_;
  Replay replay_;
};

}  // namespace pitlab::internal
