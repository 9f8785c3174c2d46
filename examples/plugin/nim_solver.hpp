// The player to move loses just when the heap is a multiple of four.
#pragma once

#include <pitlab/agents/solver.hpp>

#include "nim.hpp"

class NimSolver {
 public:
  NimSolver(const Nim& /*game*/, const pitlab::SolverLimits& /*limits*/) {}

  // Analyses and trainings then compare with the exact values.
  static bool is_quick(const Nim& /*game*/) { return true; }

  // For the first player.
  static int value(const Nim::State& state) {
    return sign_of(state.side) * (state.stones % 4 == 0 ? -1 : 1);
  }
};
