#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/search/mcts/rules/final_move.hpp>
#include <pitlab/agents/search/mcts/rules/puct.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/agents/search/threads.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

// The Registry adds the choices that are rules, and those rules' own options.
Option rule_option(const char* name, const char* default_choice, const char* help,
                   const char* python_function = "") {
  Option option = Option::choice(name, {default_choice}, help);
  option.python_function = python_function;
  return option;
}

template <ScoreRule... S>
bool is_one_of(const std::unique_ptr<Scorer>& rule) {
  return rule && ((as_rule<S>(*rule) != nullptr) || ...);
}

}  // namespace

Description MctsSettings::describe() {
  // An Evaluator takes the place of playouts and of the heuristics that they feed.
  const Condition no_evaluator{"evaluator", "none"};
  const Condition some_evaluator{"evaluator", "none", /*equal=*/false};
  const auto on = [](const char* name) { return Condition{name, "true"}; };
  const auto off = [](const char* name) { return Condition{name, "false"}; };
  const Requirement some_playout{off("cutoff"), {"cutoff_plies", "0", /*equal=*/false}};
  Option urgency =
      Option::unset("first_play_urgency", Option::Kind::kReal,
                    "the value of an untried move; unless it is set, each is tried once");
  urgency.max = 1000;
  Option final_move = rule_option(kFinalMoveOption, "visits", "which move is played");
  final_move.choices.clear();  // Here the default is a rule too.
  return {
      "mcts",
      "Monte Carlo tree search: textbook UCT unless options add to it. With no budget it runs "
      "1,000 iterations.",
      {Option::budget("iterations", Option::Kind::kInteger, 1, 1e9,
                      "budget: the iterations for each move"),
       time_budget_option(),
       cpu_budget_option(),
       threads_option().needs({no_evaluator}).needs({{kRootOption, "same"}}),
       exploration_option(std::numbers::sqrt2),
       rule_option(
           kSelectionOption, "auto",
           "the rule that chooses a child; auto is puct where there are priors, or else uct",
           "score(parent, child)"),
       urgency.needs({off("grave")})
           .needs({{"minimax_weight", "0"}})
           .tuned_among({"none", "0.5", "0.8", "1.1"}),
       rule_option(kRootOption, "same", "the rule at the root; same is the selection rule"),
       rule_option(kPlayoutOption, "random", "the policy that plays each playout, or rollout",
                   "weight(state, move)")
           .needs({no_evaluator})
           .needs(some_playout),
       final_move.needs({{kRootOption, "same"}}),
       Option::choice("reward", {"auto", "win", "margin"},
                      "what a playout earns; auto means margin in a match of several rounds, and "
                      "otherwise win")
           .tuned_among({"win", "margin"}),
       Option::integer("memory_mb", 256, 1, 65536, "the tree stops growing at this size")
           .not_tuned(),
       Option::boolean("reuse", false, "keep the subtree of the position reached"),
       Option::boolean("solver", false, "prove wins and losses (MCTS-Solver)"),
       Option::boolean("grave", false, "generalised rapid action value estimation")
           .needs({no_evaluator}),
       Option::integer("grave_visits", 50, 1, 1e6, "playouts that make a node a reference node")
           .tuned_over_log(2, 500)
           .needs({on("grave")}),
       Option::real("grave_bias", 0.001, 0, 100,
                    "GRAVE's bias; the larger it is, the sooner a move's own mean takes over")
           .tuned_over_log(1e-5, 10)
           .needs({on("grave")}),
       Option::boolean("mast", false, "the same as playout=mast")
           .not_tuned()
           .needs({no_evaluator})
           .needs(some_playout)
           .needs({{kPlayoutOption, "random"}, {kPlayoutOption, "mast"}}),
       Option::boolean("cutoff", false, "cut playouts short and score them by the evaluation")
           .needs({no_evaluator}),
       Option::integer("cutoff_plies", 10, 0, 10000, "the length of a playout that is cut short")
           .tuned_over(0, 20)
           .needs({on("cutoff")})
           .needs({no_evaluator}),
       for_evaluation(Option::real("eval_scale", 2, 0.001, 1000,
                                   "the evaluation that counts as a 75% chance of winning"))
           .tuned_over_log(0.2, 50)
           .needs({{"reward", "margin", /*equal=*/false}}),
       Option::real("minimax_weight", 0, 0, 1, "the share of implicit minimax backups in Q")
           .needs({no_evaluator}),
       Option::integer("batch_leaves", 1, 1, 1024, "leaves to evaluate at once, in vector lanes")
           .tuned_over_log(1, 64)
           .needs({off("grave"), some_evaluator})
           .needs({off("mast"), some_evaluator})
           .needs({{kPlayoutOption, "random"}, some_evaluator})
           .needs({off("cutoff"), some_evaluator}),
       Option::integer("batch_playouts", 1, 1, 1024, "playouts from each leaf, in vector lanes")
           .tuned_over_log(1, 16)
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

SignatureAgents MctsSettings::solver_signature() {
  return {.name = "mcts_solver",
          .specs = {"mcts:iterations=20,solver=true,cutoff=true,cutoff_plies=0,minimax_weight=0.5"},
          .small_memory = {{"memory_mb", "1"}},
          .options = {"solver"}};
}

SignatureAgents MctsSettings::rules_signature() {
  return {
      .name = "mcts_rules",
      .specs = {"mcts:iterations=30,selection=ucb1_tuned,playout=last_good_reply,final_move=mean",
                "mcts:iterations=30,selection=puct,first_play_urgency=1,final_move=secure",
                "mcts:iterations=8,root=sequential_halving,playout=decisive",
                "mcts:iterations=8,root=gumbel,gumbel_moves=4"},
      .small_memory = {{"memory_mb", "1"}},
      .options = {kSelectionOption, "first_play_urgency", kRootOption, kPlayoutOption,
                  kFinalMoveOption}};
}

bool MctsSettings::wants_margin(const Options& options, bool several_rounds) {
  return options.text("reward") == "auto" ? several_rounds : options.text("reward") == "margin";
}

std::string MctsSettings::rule_named(const Options& options, const std::string& option) {
  std::string name = options.has(option) ? options.text(option) : "none";
  if (option == kSelectionOption && name == "auto") {
    const bool has_priors =
        !options.meets({kEvaluatorOption, "none"}) || has_network_with_policy(options);
    return has_priors ? "puct" : "uct";
  }
  if (option == kPlayoutOption && name == "random" && options.boolean("mast")) return "mast";
  return name;
}

MctsSettings::MctsSettings(const Options& options, bool several_rounds, const SearchParts& parts)
    : has_evaluator(parts.evaluator != nullptr),
      has_root_rule(parts.root != nullptr),
      has_playout_policy(parts.playout != nullptr),
      uses_policy(!has_evaluator && has_network_with_policy(options) &&
                  (has_root_rule || !is_one_of<Uct>(parts.selection))),
      selects_by_policy(uses_policy && parts.selection->scores_untried_moves()),
      needs_variance(has_root_rule || !is_one_of<Uct, Puct>(parts.selection) ||
                     !is_one_of<RobustChild, MaxChild, SecureChild>(parts.final_move)),
      budget(budget_in(options).value_or(kDefaultBudget)),
      memory_bytes(options.integer("memory_mb") * kMegabyte),
      margin_reward(wants_margin(options, several_rounds)),
      reuse(options.boolean("reuse")),
      solver(options.boolean("solver")),
      grave(options.boolean("grave")),
      grave_visits(static_cast<std::uint32_t>(options.integer("grave_visits"))),
      grave_bias(static_cast<float>(options.real("grave_bias"))),
      cutoff(options.boolean("cutoff")),
      cutoff_plies(static_cast<int>(options.integer("cutoff_plies"))),
      eval_scale(static_cast<float>(options.real("eval_scale"))),
      minimax_weight(static_cast<float>(options.real("minimax_weight"))),
      threads(threads_in(options)),
      leaves_per_batch(static_cast<int>(options.integer("batch_leaves"))),
      playouts_per_leaf(static_cast<int>(options.integer("batch_playouts"))) {
  if (options.has("first_play_urgency")) first_play_urgency = options.real("first_play_urgency");
  if (has_evaluator) {
    grave = false;
    minimax_weight = 0;
  }
  if (has_evaluator || has_root_rule) threads = 1;
}

}  // namespace pitlab::internal
