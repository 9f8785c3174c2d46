// A released preset never changes; better settings get a new name. configs/strong/ has the
// experiments that found and tested these.
#include <pitlab/agents/presets.hpp>

namespace pitlab::internal {

void add_presets(Registry& registry) {
  const auto add = [&](const char* game, const std::string& search, const std::string& knowledge) {
    registry.add_preset(game, "strong-1", Spec::parse(search + knowledge));
  };
  const std::string informed_mcts = "mcts:reuse=true,cutoff=true,cutoff_plies=0,";

  const std::string jimafesosh =
      "endgame_tables=12,weight_mobility=0.72,weight_tempo_counters=0.088,weight_territory=0.197";
  add("jimafesosh", "alphabeta:", jimafesosh);
  add("jimafesosh", informed_mcts + "reward=margin,exploration=0.054,minimax_weight=0.54,",
      jimafesosh);

  const std::string choko =
      "endgame_tables=8,weight_hand=0.208,weight_mobility=0.018,weight_threats=0.057,"
      "weight_edge=0.149,weight_corner=0.061,weight_support=0.014,weight_initiative=0.406,"
      "weight_exchanges=0.119,weight_pursuit=0.048";
  add("choko", "alphabeta:quiescence=true,lmr=true,", choko);
  add("choko", informed_mcts + "exploration=0.032,minimax_weight=0.58,weight_can_capture=0.68,",
      choko);

  add("kalah", "alphabeta:pvs=true,quiescence=true,",
      "endgame_tables=18,weight_holdings=0.024,weight_mobility=1.99,weight_tempo=0.52");
  add("kalah", informed_mcts + "exploration=0.133,eval_scale=6,minimax_weight=0.56,",
      "endgame_tables=18,weight_holdings=0.034,weight_mobility=1.6,weight_tempo=2");
}

}  // namespace pitlab::internal
