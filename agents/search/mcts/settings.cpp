#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <algorithm>
#include <numbers>

namespace pitlab::internal {

Description MctsSettings::describe() {
  // An Evaluator takes the place of playouts, and selection is then by PUCT alone.
  const Condition no_evaluator{"evaluator", "none"};
  const Condition some_evaluator{"evaluator", "none", /*equal=*/false};
  const auto on = [](const char* name) { return Condition{name, "true"}; };
  const auto off = [](const char* name) { return Condition{name, "false"}; };
  const Requirement some_playout{off("cutoff"), {"cutoff_plies", "0", /*equal=*/false}};
  return {
      "mcts",
      "Monte Carlo tree search: textbook UCT unless options add to it. With no budget it runs "
      "1,000 iterations.",
      {Option::budget("iterations", Option::Kind::kInteger, 1, 1e9,
                      "budget: leaves to evaluate a move"),
       time_budget_option(), cpu_budget_option(),
       Option::real("exploration", std::numbers::sqrt2, 0, 1000, "c in Q + c sqrt(ln N / n)"),
       Option::choice("reward", {"auto", "win", "margin"},
                      "what a playout earns; auto is margin in a match of several rounds"),
       Option::integer("memory_mb", 256, 1, 65536, "the tree stops growing at this size"),
       Option::boolean("reuse", false, "keep the subtree of the position reached"),
       Option::boolean("solver", false, "prove wins and losses (MCTS-Solver)"),
       Option::boolean("grave", false, "generalised rapid action value estimation")
           .needs({no_evaluator}),
       Option::integer("grave_visits", 50, 1, 1e6, "playouts that make a node a reference node")
           .needs({on("grave")}),
       Option::real("grave_bias", 0.001, 0, 100,
                    "the larger, the sooner a move's own mean takes over")
           .needs({on("grave")}),
       Option::boolean("mast", false, "playouts prefer the moves that have done well")
           .needs({no_evaluator})
           .needs(some_playout),
       Option::real("mast_epsilon", 0.3, 0, 1,
                    "the share of MAST's moves that stay uniformly random")
           .needs({on("mast")})
           .needs(some_playout),
       Option::boolean("cutoff", false, "cut playouts short and score them by the evaluation")
           .needs({no_evaluator}),
       Option::integer("cutoff_plies", 10, 0, 10000, "the length of a playout that is cut short")
           .needs({on("cutoff")})
           .needs({no_evaluator}),
       for_evaluation(Option::real("eval_scale", 2, 0.001, 1000,
                                   "the evaluation that counts as a 75% chance of winning"))
           .needs({{"reward", "margin", /*equal=*/false}}),
       Option::real("minimax_weight", 0, 0, 1, "the share of implicit minimax backups in Q")
           .needs({no_evaluator}),
       Option::integer("batch_leaves", 1, 1, 1024, "leaves to evaluate at once, in vector lanes")
           .needs({off("grave"), some_evaluator})
           .needs({off("mast"), some_evaluator})
           .needs({off("cutoff"), some_evaluator}),
       Option::integer("batch_playouts", 1, 1, 1024, "playouts from each leaf, in vector lanes")
           .needs({no_evaluator})
           .needs(some_playout)}};
}

Option MctsSettings::for_evaluation(Option option) {
  // A network takes the place of playouts, unless other options say otherwise.
  if (option.is_network)
    option.defaults_by_choice["*"] = {{"cutoff", "true"}, {"cutoff_plies", "0"}};
  return option.needs({{"cutoff", "true"}, {"minimax_weight", "0", /*equal=*/false}})
      .needs({{"evaluator", "none"}});
}

SignatureAgents MctsSettings::signature() {
  const char* with_options =
      "mcts:iterations=20,reuse=true,solver=true,grave=true,grave_visits=4,mast=true,cutoff=true";
  return {"mcts",
          {"mcts:iterations=70", "mcts:iterations=20,preset=strong-1", with_options,
           "mcts:iterations=8,batch_leaves=4,batch_playouts=2"},
          {{"memory_mb", "1"}}};
}

MctsSettings::MctsSettings(const Options& options, bool several_rounds, bool has_evaluator)
    : has_evaluator(has_evaluator),
      budget(budget_in(options).value_or(Budget{.nodes = 1000})),
      memory_bytes(options.integer("memory_mb") * kMegabyte),
      exploration(static_cast<float>(options.real("exploration"))),
      margin_reward(options.text("reward") == "auto" ? several_rounds
                                                     : options.text("reward") == "margin"),
      reuse(options.boolean("reuse")),
      solver(options.boolean("solver")),
      grave(options.boolean("grave")),
      grave_visits(static_cast<std::uint32_t>(options.integer("grave_visits"))),
      grave_bias(static_cast<float>(options.real("grave_bias"))),
      mast(options.boolean("mast")),
      mast_epsilon(options.real("mast_epsilon")),
      cutoff(options.boolean("cutoff")),
      cutoff_plies(static_cast<int>(options.integer("cutoff_plies"))),
      eval_scale(static_cast<float>(options.real("eval_scale"))),
      minimax_weight(static_cast<float>(options.real("minimax_weight"))),
      leaves_per_batch(static_cast<int>(options.integer("batch_leaves"))),
      playouts_per_leaf(static_cast<int>(options.integer("batch_playouts"))) {
  if (has_evaluator) {  // Selection is then by PUCT alone.
    grave = false;
    minimax_weight = 0;
  }
}

}  // namespace pitlab::internal
