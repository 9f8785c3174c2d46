// Internal. Estimates the size of a run for `pitlab check`, by playing a sample of its games.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

struct Forecast {
  std::int64_t games;         // The most that the run plays.
  std::int64_t likely_games;  // Fewer, if the run may stop early.
  double seconds;             // For the likely games.
  double max_seconds;         // For all the games.
  bool at_least;              // The sample did not get through a move, so the run will take longer.
};

// Also starts every agent, and throws InputError if one cannot start.
Forecast forecast(const Registry& known, const Config& config);

}  // namespace pitlab::internal
