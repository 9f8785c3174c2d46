// Registers Breakthrough with its presets. A released preset never changes; configs/strong/ has the
// experiments that tuned their numbers.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/core/games/breakthrough/breakthrough.hpp>

namespace pitlab::internal {

template <>
void StockGame<Breakthrough>::add(Registry& registry) {
  registry.add_game<Breakthrough>();
  const std::string weights =
      "weight_material=1.51,weight_advance=0.072,weight_home=1.141,weight_support=-0.09,"
      "weight_edge=0.017,weight_outposts=0.195,weight_can_capture=1.258,weight_wins_race=5.685,"
      "weight_tempo=0.044";
  for (const char* search :
       {"alphabeta:pvs=true,history=true,quiescence=true,",
        "mcts:reuse=true,solver=true,cutoff=true,cutoff_plies=0,exploration=0.043,"
        "minimax_weight=0.16,eval_scale=2.6,"})
    registry.add_preset("breakthrough", "strong-1", Spec::parse(search + weights));
  registry.add_network_preset(
      "breakthrough", "strong-3",
      {"alphabeta:pvs=true,lmr=true,quiescence=true,history=true,killers=true,futility=1",
       "mcts:reuse=true,solver=true,exploration=0.58,eval_scale=2.4"},
      "breakthrough_3");
  registry.knowledge("breakthrough").signature = {
      .rules = "breakthrough:columns=5,rows=6",
      .endings = {"o.o.o/.o.../..o../.x.../...x./x.x.x 1"},
      .solvable_rules = "breakthrough:columns=2,rows=6"};
}

}  // namespace pitlab::internal
