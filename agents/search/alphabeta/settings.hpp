// Internal. The options of `alphabeta` that every game shares.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/signature.hpp>

namespace pitlab::internal {

struct AlphaBetaSettings {
  static constexpr int kMaxDepth = 100;

  static Description describe();
  static SignatureAgents signature();
  explicit AlphaBetaSettings(const Options& options);

  Budget budget;
  std::size_t table_bytes;
  int sort_depth;
  int aspiration;
  bool pvs;
  bool killers;
  bool history;
  bool quiescence;
  bool lmr;
};

}  // namespace pitlab::internal
