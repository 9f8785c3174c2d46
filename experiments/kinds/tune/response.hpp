// Internal. How strength responds to each parameter, with the others at their recommended values.
#pragma once

#include <pitlab/experiments/kinds/tune/parameter.hpp>
#include <pitlab/experiments/statistics/interval.hpp>

namespace pitlab::internal {

struct Response {
  struct Step {
    double coordinate;
    Interval elo;    // Against the opponents.
    double support;  // From 0 to 1: how far the model was fitted to this point.
  };

  std::vector<Step> steps;
  double chance_of_no_effect;  // The p-value of the parameter's terms in a fit to all the trials.
};

// `local` chooses the tuner's own local model; otherwise one quadratic covers the whole ranges.
std::vector<Response> fit_responses(const std::vector<Parameter>& parameters,
                                    const std::vector<Trial>& trials, const Point& best,
                                    bool local);

}  // namespace pitlab::internal
