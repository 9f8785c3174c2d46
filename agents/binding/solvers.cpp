// How the Registry gives a game its solver, and the agent `perfect` that comes with that.
#include <pitlab/agents/registry.hpp>
#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/agents/solvers/search_solver.hpp>

namespace pitlab {

void Registry::set_solver(const std::string& game, const internal::SolverFactory& make,
                          std::uint64_t default_nodes,
                          const std::function<bool(const AnyGame&)>& is_quick,
                          const std::optional<Description>& perfect) {
  knowledge(game).make_solver = make;
  knowledge(game).solver_nodes = default_nodes;
  knowledge(game).solves_quickly = is_quick;
  for (auto& agent : agents_) {
    std::erase_if(agent.second, [&](const auto& entry) {
      return entry.first == game && entry.second.comes_with_solver;
    });
  }
  if (!perfect) return;
  add_agent_for(game, *perfect, internal::perfect_agent_factory(make, default_nodes));
  agents_.at(perfect->name).at(game).comes_with_solver = true;
}

void Registry::set_search_solver(const std::string& game, const internal::SolverFactory& make,
                                 std::uint64_t default_nodes, bool cache_quickness) {
  const auto is_quick = [make, cache_quickness](const AnyGame& rules) {
    return internal::start_is_solved_quickly(rules, make, cache_quickness);
  };
  set_solver(game, make, default_nodes, is_quick, internal::describe_perfect_agent(default_nodes));
}

}  // namespace pitlab
