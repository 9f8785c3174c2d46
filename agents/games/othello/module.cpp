// Registers Othello with its presets. A released preset never changes; configs/strong/ has the
// experiments that tuned their numbers.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/core/games/othello/othello.hpp>

namespace pitlab::internal {

template <>
void StockGame<Othello>::add(Registry& registry) {
  registry.add_game<Othello>();
  const std::string weights =
      "weight_material=-0.228,weight_mobility=1.162,weight_frontier=-0.73,weight_corners=7.79,"
      "weight_x_squares=-6.91,weight_c_squares=-0.216,weight_stable_edges=1.58,"
      "weight_corner_moves=6.284,weight_parity=1.547";
  for (const char* search :
       {"alphabeta:history=true,quiescence=true,",
        "mcts:reuse=true,solver=true,cutoff=true,cutoff_plies=0,exploration=0.04,"
        "minimax_weight=0.71,eval_scale=26,"})
    registry.add_preset("othello", "strong-1", Spec::parse(search + weights));
  registry.knowledge("othello").solves_quickly = [](const AnyGame& game) {
    return concrete<Othello>(game).grid().rows == 4;
  };
  registry.add_network_preset(
      "othello", "strong-3",
      {"alphabeta:pvs=true,quiescence=true,killers=true,futility=3",
       "mcts:reuse=true,solver=true,selection=uct,exploration=0.041,minimax_weight=0.59,"
       "eval_scale=13"},
      "othello_3");
  registry.knowledge("othello").signature = {
      .rules = "othello:size=6",
      .endings = {"xxxxxo/xxooo./.xoxo./.oxxo./..oxx./...o.. 1"},
      .solvable_rules = "othello:size=4"};
}

}  // namespace pitlab::internal
