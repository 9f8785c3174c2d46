// Tunes a synthetic player once for each seed, and prints each run's point and loss in Elo.
// Arguments: method, dimensions, shape (0 smooth, 1 skewed, 2 idle, 3 conditional), games, seeds.
// With the method "coverage", it prints how often each kind of interval held the truth instead.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

#include "synthetic_tuning.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using pitlab::simulation::TuningProblem;
  if (argc != 6) return 2;
  const std::string method = argv[1];
  const TuningProblem problem{std::stoi(argv[2]),
                              static_cast<TuningProblem::Shape>(std::stoi(argv[3]))};
  const int games = std::stoi(argv[4]);
  const int seeds = std::stoi(argv[5]);
  if (method == "coverage") {
    fmt::print("{:.3f}\n", fmt::join(problem.coverages(games, seeds), " "));
    return 0;
  }
  for (int seed = 0; seed < seeds; ++seed) {
    const auto point = problem.tune(method, games, seed).best;
    fmt::print("{} {}\n", fmt::join(point, " "), problem.loss(point));
  }
}
