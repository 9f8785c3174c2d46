// Registers a Python game. The searches and the solver are compiled here, for two sizes of state.
#include <pitlab/agents/binding/binding.hpp>

#include "python_game.hpp"

namespace pitlab::python {
namespace {

using namespace internal;
using SmallGame = PythonGame<128>;
using LargeGame = PythonGame<kMaxStateBytes>;

template <Game G>
const GameCode* code_if(const AnyGame& game) {
  const auto* adapter = dynamic_cast<const GameAdapter<G>*>(&game.plain());
  return adapter != nullptr ? &adapter->game().code() : nullptr;
}

// A file's options may change the size of its state, so each rule set picks its own class.
template <class Function>
Function by_size(const Function& small, const Function& large) {
  if (!small) return {};
  return [=](const AnyGame& game, auto&&... others) {
    return (code_if<SmallGame>(game) != nullptr ? small : large)(
        game, std::forward<decltype(others)>(others)...);
  };
}

template <template <class, class> class Search>
AgentEntry search_entry(const GameDeclaration& declaration) {
  const Description description = Search<SmallGame, NoEndgames>::describe(declaration.features());
  AgentEntry entry = agent_entry_for<Search<SmallGame, NoEndgames>, SmallGame>(description);
  const AgentEntry large = agent_entry_for<Search<LargeGame, NoEndgames>, LargeGame>(description);
  entry.make = by_size(entry.make, large.make);
  entry.settings_in_effect = by_size(entry.settings_in_effect, large.settings_in_effect);
  return entry;
}

}  // namespace

void add_python_game(Registry& registry, const std::shared_ptr<const GameDeclaration>& declaration,
                     const std::function<GameCode(const Options&)>& compile) {
  const auto make = [compile](const Spec& spec,
                              const Options& options) -> std::shared_ptr<const AnyGame> {
    GameCode code = compile(options);
    if (code.start.size() < sizeof(SmallGame::State))
      return std::make_shared<const GameAdapter<SmallGame>>(spec, SmallGame(std::move(code)));
    return std::make_shared<const GameAdapter<LargeGame>>(spec, LargeGame(std::move(code)));
  };
  const std::string& name = declaration->description.name;
  registry.add_game_entry({declaration->description, make, typeid(PythonGameBase)});
  registry.add_agent_entry(name, search_entry<MctsAgent>(*declaration));
  if (declaration->has_chance) return;
  registry.add_agent_entry(name, search_entry<AlphaBetaAgent>(*declaration));
  registry.set_search_solver(name,
                             by_size(solver_factory<SearchSolver<SmallGame>, SmallGame>(),
                                     solver_factory<SearchSolver<LargeGame>, LargeGame>()),
                             SolverLimits().nodes);
}

const GameCode* code_of(const AnyGame& game) {
  const GameCode* small = code_if<SmallGame>(game);
  return small != nullptr ? small : code_if<LargeGame>(game);
}

}  // namespace pitlab::python
