// Internal. The searches and solves behind the page. Each goes on until it is done or is stopped,
// and then throws Interrupted. Values are the first player's.
#pragma once

#include <pitlab/experiments/board/desk.hpp>
#include <pitlab/experiments/board/request.hpp>

namespace pitlab::internal::board {

class Analyst {
 public:
  Analyst(const Registry& registry, const SolverLimits& limits)
      : registry_(registry), limits_(limits) {}

  // Of the position and its moves, as they are proven.
  void exact_values(const Line& line, const Emit& emit);
  // Of the moves, from ever deeper searches.
  void estimates(const Line& line, const Emit& emit);
  // Of the position before and after each ply. The last come first, since they are the quickest.
  void exact_course(const Line& line, const Emit& emit);
  // The opponent's move, or chance's.
  void reply(const Line& line, const Spec& opponent, std::uint64_t seed, const Emit& emit);

 private:
  void use_solver(Desk<Solver>& desk, const Line& line, const std::function<void(Solver&)>& work);
  void use_agent(Desk<Agent>& desk, const Line& line, const Spec& agent,
                 const std::function<void(Agent&)>& work);

  const Registry& registry_;
  SolverLimits limits_;
  // A game's course has a solver of its own, so that no click waits for it.
  Desk<Solver> position_solver_;
  Desk<Solver> course_solver_;
  Desk<Agent> estimator_;
  Desk<Agent> opponent_;
};

}  // namespace pitlab::internal::board
