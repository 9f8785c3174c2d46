// Registers Hex with its presets. A released preset never changes; configs/strong/ has the
// experiments that tuned their numbers.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/core/games/hex/hex.hpp>

namespace pitlab::internal {

template <>
void StockGame<Hex>::add(Registry& registry) {
  // A node takes a hundred times as long as in Connect Four. This many solve every move of size 5.
  constexpr std::uint64_t kSolverNodes = 1'000'000;
  registry.add_game_without_solver<Hex>().add_search_solver<Hex>(kSolverNodes);
  for (const char* search :
       {"alphabeta:history=true,sort_depth=3,"
        "weight_distance=0.195,weight_two_distance=0.335,weight_bridges=0.04,weight_centre=0.019",
        "mcts:reuse=true,solver=true,grave=true,exploration=0.013,"
        "grave_bias=0.0002,grave_visits=28"})
    registry.add_preset("hex", "strong-1", Spec::parse(search));
  registry.knowledge("hex").solves_quickly = [](const AnyGame& game) {
    return concrete<Hex>(game).grid().rows <= 5;
  };
  registry.add_network_preset("hex", "strong-3",
                              {"alphabeta:pvs=true,history=true,killers=true",
                               "mcts:reuse=true,solver=true,exploration=0.5,eval_scale=3.2"},
                              "hex_3");
  registry.knowledge("hex").signature = {
      .rules = "hex:size=5", .endings = {"c3 b4 d2 c2"}, .solvable_rules = "hex:size=3"};
}

}  // namespace pitlab::internal
