// A solver for Nim, which needs no search. The player to move loses if and only if the heap is a
// multiple of four.
#pragma once

#include <pitlab/agents/solver.hpp>

#include "nim.hpp"

class NimSolver {
 public:
  NimSolver(const Nim& /*game*/, const pitlab::SolverLimits& /*limits*/) {}

  // A quick solver is run by analyses and trainings, to compare their results with exact values.
  static bool is_quick(const Nim& /*game*/) { return true; }

  // The result of perfect play for the first player: 1 for a win, -1 for a loss.
  static int value(const Nim::State& state) {
    return sign_of(state.side) * (state.stones % 4 == 0 ? -1 : 1);
  }
};
