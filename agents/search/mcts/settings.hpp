// Internal. The options of `mcts` that every game shares.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/signature.hpp>

namespace pitlab::internal {

struct MctsSettings {
  static Description describe();
  static SignatureAgents signature();
  // `several_rounds` is what `reward=auto` goes by. An evaluator, if the search is `guided`,
  // takes the place of playouts and of the evaluation.
  MctsSettings(const Options& options, bool several_rounds, bool guided = false);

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
  int batch_leaves;
  int batch_playouts;
};

}  // namespace pitlab::internal
