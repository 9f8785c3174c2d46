// Registers `mancala`, the family of sowing games whose rules are options, and its member `oware`.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/agents/games/mancala/solver.hpp>
#include <pitlab/agents/solvers/perfect.hpp>

namespace pitlab::internal {

void add_mancala(Registry& registry) {
  registry.add_game<Mancala>().add_solver<MancalaSolver, Mancala>();
  Description perfect = describe_perfect_agent();
  perfect.options.push_back(Option::integer("solver_nodes", SolverLimits().nodes, 2, 1e15,
                                            "after so many in one position, it gives up"));
  registry.add_agent_for("mancala", perfect,
                         perfect_agent_factory(registry.knowledge("mancala").make_solver));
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
