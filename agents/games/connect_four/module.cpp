// Registers Connect Four with its presets. A released preset never changes; configs/strong/ has the
// experiments that tuned their numbers.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/core/games/connect_four/connect_four.hpp>

namespace pitlab::internal {

template <>
void StockGame<ConnectFour>::add(Registry& registry) {
  // This is enough for the start of the usual board, with all its moves.
  constexpr std::uint64_t kSolverNodes = 2'000'000'000;
  registry.add_game_without_solver<ConnectFour>().add_search_solver<ConnectFour>(kSolverNodes);
  const std::string weights =
      "weight_threats=0.25,weight_parity=0.494,weight_pairs=0.135,weight_centre=0.033,"
      "weight_can_win=5.473,weight_can_hold=0.889,weight_zugzwang=3.751,weight_tempo=0.583";
  for (const char* search :
       {"alphabeta:pvs=true,lmr=true,",
        "mcts:reuse=true,solver=true,exploration=0.106,minimax_weight=0.84,eval_scale=1.25,"})
    registry.add_preset("connect_four", "strong-1", Spec::parse(search + weights));
  registry.add_network_preset(
      "connect_four", "strong-3",
      {"alphabeta:pvs=true,lmr=true,quiescence=true,killers=true,futility=1,sort_depth=4",
       "mcts:reuse=true,solver=true,exploration=0.16,minimax_weight=0.46,eval_scale=2.6"},
      "connect_four_3");
  registry.knowledge("connect_four").signature = {
      .rules = "connect_four",
      .endings = {"4 4 4 4 3 3 5 2"},
      .solvable_rules = "connect_four:columns=4,rows=4"};
}

}  // namespace pitlab::internal
