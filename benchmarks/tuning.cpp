// Tunes a synthetic player once for each seed, and prints each run's point and loss in Elo.
// Arguments: method, dimensions, shape (0 smooth, 1 skewed, 2 idle), games, seeds.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

#include "synthetic_tuning.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using pitlab::simulation::TuningProblem;
  if (argc != 6) return 2;
  const TuningProblem problem{std::stoi(argv[2]),
                              static_cast<TuningProblem::Shape>(std::stoi(argv[3]))};
  for (int seed = 0; seed < std::stoi(argv[5]); ++seed) {
    const auto point = problem.tune(argv[1], std::stoi(argv[4]), seed);
    fmt::print("{} {}\n", fmt::join(point, " "), problem.loss(point));
  }
}
