// Internal. The options of `alphabeta` that every game shares. `describe` says what each means.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/signature.hpp>

namespace pitlab::internal {

struct AlphaBetaSettings {
  static constexpr int kMaxDepth = 100;
  static constexpr Budget kDefaultBudget{.depth = 4};

  static Description describe();
  static SignatureAgents signature();
  explicit AlphaBetaSettings(const Options& options);

  Budget budget;
  std::size_t table_bytes;
  int sort_depth;
  int aspiration;  // Half the window's width, in thousandths of a point; 0 for no window.
  int futility;    // The margin for each ply, likewise; 0 for no pruning.
  int threads;
  bool pvs;
  bool killers;
  bool history;
  bool quiescence;
  bool lmr;
  bool extensions;
};

}  // namespace pitlab::internal
