#include <pitlab/agents/search/alphabeta/settings.hpp>
#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/agents/search/threads.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

namespace pitlab::internal {

Description AlphaBetaSettings::describe() {
  return {
      "alphabeta",
      "Iterative-deepening alpha-beta search. With no budget it searches to depth 4.",
      {Option::budget("depth", Option::Kind::kInteger, 1, kMaxDepth, "budget: the plies to search"),
       Option::budget("nodes", Option::Kind::kInteger, 1, 1e15,
                      "budget: the positions to search for each move"),
       time_budget_option(), cpu_budget_option(),
       threads_option().needs({{"table_mb", "0", /*equal=*/false}}),
       Option::integer("table_mb", 4, 0, 65536, "the transposition table's size; 0 for none")
           .not_tuned(),
       Option::integer("sort_depth", 5, 1, kMaxDepth,
                       "with this many plies left, try moves in the order of their evaluation")
           .tuned_over(1, 12),
       Option::boolean("pvs", false, "principal variation search"),
       Option::real("aspiration", 0, 0, 100, "half the width of the aspiration window; 0 for none")
           .tuned_over(0, 10),
       Option::boolean("killers", false, "try first the moves that refuted others at the same ply"),
       Option::boolean("history", false, "order moves by how often they have caused cut-offs"),
       Option::boolean("quiescence", false, "follow captures beyond the depth limit"),
       Option::boolean("lmr", false, "late-move reductions"),
       Option::real("futility", 0, 0, 100,
                    "the margin of reverse futility pruning, for each ply that is left; 0 for none")
           .tuned_over(0, 10),
       Option::boolean("extensions", false,
                       "search one ply deeper after a move that earns an extra turn")}};
}

SignatureAgents AlphaBetaSettings::signature() {
  const char* with_options =
      "alphabeta:nodes=200,aspiration=1,pvs=true,killers=true,history=true,quiescence=true,lmr="
      "true,futility=2,extensions=true";
  return {"alphabeta",
          {"alphabeta", "alphabeta:nodes=300", "alphabeta:nodes=200,preset=strong-1", with_options,
           "alphabeta:depth=2"},
          {{"table_mb", "1"}}};
}

AlphaBetaSettings::AlphaBetaSettings(const Options& options)
    : budget(budget_in(options).value_or(kDefaultBudget)),
      table_bytes(options.integer("table_mb") * kMegabyte),
      sort_depth(static_cast<int>(options.integer("sort_depth"))),
      aspiration(static_cast<int>(std::lround(options.real("aspiration") * kEvalPerPoint))),
      futility(static_cast<int>(std::lround(options.real("futility") * kEvalPerPoint))),
      threads(threads_in(options)),
      pvs(options.boolean("pvs")),
      killers(options.boolean("killers")),
      history(options.boolean("history")),
      quiescence(options.boolean("quiescence")),
      lmr(options.boolean("lmr")),
      extensions(options.boolean("extensions")) {}

}  // namespace pitlab::internal
