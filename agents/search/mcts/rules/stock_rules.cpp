// The rules of MCTS that come with pitlab.
#include <pitlab/agents/search/mcts/rules/decisive.hpp>
#include <pitlab/agents/search/mcts/rules/final_move.hpp>
#include <pitlab/agents/search/mcts/rules/gumbel.hpp>
#include <pitlab/agents/search/mcts/rules/last_good_reply.hpp>
#include <pitlab/agents/search/mcts/rules/mast.hpp>
#include <pitlab/agents/search/mcts/rules/puct.hpp>
#include <pitlab/agents/search/mcts/rules/sequential_halving.hpp>
#include <pitlab/agents/search/mcts/rules/ucb1_tuned.hpp>

namespace pitlab::internal {

std::vector<SearchRule> stock_search_rules() {
  return {
      selection_rule<Uct>(),          selection_rule<Ucb1Tuned>(),   selection_rule<Puct>(),
      root_rule<SequentialHalving>(), root_rule<Gumbel>(),           playout_rule<Mast>(),
      playout_rule<LastGoodReply>(),  playout_rule<Decisive>(),      final_move_rule<RobustChild>(),
      final_move_rule<MaxChild>(),    final_move_rule<SecureChild>()};
}

}  // namespace pitlab::internal
