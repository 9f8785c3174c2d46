// Reads a list of moves from each line of the input, and prints the value for the player to move.
// One solver serves all the lines, as in the solvers that this is timed against.
#include <pitlab/agents/registry.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: solver_benchmark GAME < MOVE_LISTS");
  const pitlab::Registry registry = pitlab::stock_registry();
  const auto game = registry.load_game(pitlab::Spec::parse(argv[1]));
  const auto solver = registry.make_solver(*game, {.nodes = pitlab::internal::kUnlimitedNodes});
  for (std::string line; std::getline(std::cin, line);) {
    pitlab::AnyState state = game->start();
    game->play_moves(state, line);
    std::cout << sign_of(game->mover(state)) * solver->value(state).value() << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
