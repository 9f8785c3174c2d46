// Internal. The part of a tune's report that rests on the response surface.
#pragma once

#include <pitlab/experiments/kinds/tune/parameter.hpp>
#include <pitlab/experiments/report/results/results.hpp>

namespace pitlab::internal {

struct TuneResult {
  const Config& config;
  const std::vector<Parameter>& parameters;
  const std::vector<Trial>& trials;
  Point best;
  // A grid's measured lead over the opponents at each point. It is empty for the other methods.
  std::map<Point, Interval> grid{};
};

// Whether a range could be widened beyond its lower (-1) or upper (1) end.
using CanWiden = std::function<bool(const Parameter&, int edge)>;

// Writes parameters.csv, response.csv and interactions.csv, and summarises them.
void report_parameters(const TuneResult& tune, const CanWiden& can_widen, Report& report);
// Writes per_game.csv. `gains` are the validated ones of the recommendation, by rule set.
void report_per_game(const TuneResult& tune, const std::vector<Interval>& gains, Report& report);

}  // namespace pitlab::internal
