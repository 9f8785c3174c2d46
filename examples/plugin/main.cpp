// pitlab's command line, with a game, a solver, a preset, an agent and a search rule added.
#include <pitlab/agents/stock.hpp>
#include <pitlab/experiments/command_line.hpp>

#include "flat_monte_carlo.hpp"
#include "nim_solver.hpp"
#include "ucb_v.hpp"

int main(int argc, char** argv) {
  pitlab::Registry registry = pitlab::stock_registry();
  registry.add_game<Nim>();
  registry.add_solver<NimSolver, Nim>();
  registry.add_preset("nim", "deep", pitlab::Spec::parse("alphabeta:depth=21,pvs=true"));
  registry.add_agent<FlatMonteCarlo, Nim>();
  registry.add_selection<UcbV>();
  return pitlab::run_command_line(registry, argc, argv);
}
