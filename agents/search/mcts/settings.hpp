// Internal. The options of `mcts` that every game shares. `describe` says what each one means.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/search_rules.hpp>
#include <pitlab/agents/signature.hpp>

namespace pitlab::internal {

struct MctsSettings {
  static constexpr Budget kDefaultBudget{.nodes = 1000};

  static Description describe();
  static SignatureAgents signature();
  static SignatureAgents rules_signature();
  static SignatureAgents solver_signature();
  // Adapts an option of the static evaluation, which MCTS consults only under some settings.
  static Option for_evaluation(Option option);
  // `several_rounds` says that the game is a match, in which `reward=auto` means the margin.
  static bool wants_margin(const Options& options, bool several_rounds);
  // The rule that an option such as `selection` comes to.
  static std::string rule_named(const Options& options, const std::string& option);

  MctsSettings(const Options& options, bool several_rounds, const SearchParts& parts);

  [[nodiscard]] bool implicit_minimax() const { return minimax_weight > 0; }
  // Implicit minimax explores so little that a proven draw would get every visit, and a win beside
  // it would never be found.
  [[nodiscard]] bool skips_proven_moves() const { return solver && implicit_minimax(); }
  [[nodiscard]] bool blends_values() const { return grave || implicit_minimax(); }
  [[nodiscard]] bool tries_each_move_first() const {
    return !blends_values() && !has_evaluator && !first_play_urgency && !selects_by_policy;
  }
  [[nodiscard]] bool has_priors() const { return has_evaluator || uses_policy; }
  [[nodiscard]] bool records_moves() const { return grave || has_playout_policy; }
  // Light playouts are uniformly random to the game's end, so the game's own kernels can play them.
  [[nodiscard]] bool light_playouts() const { return !records_moves() && !cutoff; }
  [[nodiscard]] bool plays_no_playouts() const { return cutoff && cutoff_plies == 0; }
  [[nodiscard]] bool batched() const { return leaves_per_batch * playouts_per_leaf > 1; }
  // GRAVE's tables take half of the memory, and `reuse` divides the rest between two trees.
  [[nodiscard]] std::size_t tree_bytes() const {
    return memory_bytes / (grave ? 2 : 1) / (reuse ? 2 : 1);
  }
  [[nodiscard]] std::size_t amaf_table_count(std::size_t table_bytes) const {
    return grave ? std::max<std::size_t>(memory_bytes / 2 / table_bytes, 1) : 0;
  }

  bool has_evaluator;  // If so, it takes the place of playouts and of the static evaluation.
  bool has_root_rule;
  bool has_playout_policy;
  bool uses_policy;        // Whether a network's policy gives the priors.
  bool selects_by_policy;  // Whether the selection rule also weighs untried moves by those.
  bool needs_variance;
  Budget budget;
  std::size_t memory_bytes;
  std::optional<double> first_play_urgency;
  bool margin_reward;
  bool reuse;
  bool solver;
  bool grave;
  std::uint32_t grave_visits;
  float grave_bias;
  bool cutoff;
  int cutoff_plies;
  float eval_scale;
  float minimax_weight;
  int threads;
  int leaves_per_batch;   // The option `batch_leaves`.
  int playouts_per_leaf;  // The option `batch_playouts`.
};

}  // namespace pitlab::internal
