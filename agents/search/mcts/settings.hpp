// Internal. The options of `mcts` that every game shares. `describe` says what each one means.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/signature.hpp>

namespace pitlab::internal {

struct MctsSettings {
  static Description describe();
  static SignatureAgents signature();
  // Adapts an option of the static evaluation, which MCTS consults only under some settings.
  static Option for_evaluation(Option option);
  // `several_rounds` says that the game is a match, in which `reward=auto` means the margin.
  // `has_evaluator` says that an Evaluator takes the place of playouts and of the evaluation.
  MctsSettings(const Options& options, bool several_rounds, bool has_evaluator = false);

  [[nodiscard]] bool implicit_minimax() const { return minimax_weight > 0; }
  [[nodiscard]] bool records_moves() const { return grave || mast; }
  // Light playouts are uniformly random to the game's end, so the game's own kernels can play them.
  [[nodiscard]] bool light_playouts() const { return !records_moves() && !cutoff; }
  [[nodiscard]] bool batched() const { return leaves_per_batch * playouts_per_leaf > 1; }
  // GRAVE's tables take half of the memory, and `reuse` divides the rest between two trees.
  [[nodiscard]] std::size_t tree_bytes() const {
    return memory_bytes / (grave ? 2 : 1) / (reuse ? 2 : 1);
  }
  [[nodiscard]] std::size_t amaf_table_count(std::size_t table_bytes) const {
    return grave ? std::max<std::size_t>(memory_bytes / 2 / table_bytes, 1) : 0;
  }

  bool has_evaluator;
  Budget budget;
  std::size_t memory_bytes;
  float exploration;
  bool margin_reward;
  bool reuse;
  bool solver;
  bool grave;
  std::uint32_t grave_visits;
  float grave_bias;
  bool mast;
  double mast_epsilon;
  bool cutoff;
  int cutoff_plies;
  float eval_scale;
  float minimax_weight;
  int leaves_per_batch;   // The option `batch_leaves`.
  int playouts_per_leaf;  // The option `batch_playouts`.
};

}  // namespace pitlab::internal
