// Registers `mancala`, the sowing game whose rules are options, and its variant `oware`.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/core/games/mancala/mancala.hpp>

namespace pitlab::internal {

template <>
void StockGame<Mancala>::add(Registry& registry) {
  registry.add_game<Mancala>();
  registry.knowledge("mancala").signature = {
      .rules = "mancala:like=sungka,holes=4,counters=3",
      .endings = {"1,0,2,1/0,2,0,1 9,8 1"},
      .solvable_rules = "mancala:like=gabata,holes=3,counters=2,quiet_limit=10"};

  registry.add_game_like("mancala", mancala::describe_variant(
                                        "oware", "The West African mancala: mancala:like=oware."));
  registry.knowledge("oware").signature = {
      .rules = "oware:counters=2,quiet_limit=20",
      .endings = {"1,0,2,0,1,0/0,1,0,0,0,1 9,9 1"},
      .solvable_rules = "oware:holes=3,counters=2,quiet_limit=10"};
}

}  // namespace pitlab::internal
