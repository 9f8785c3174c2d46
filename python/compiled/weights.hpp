// A random choice in proportion to weights, for chance moves and for playout policies.
#pragma once

#include <pitlab/core/rng.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace pitlab::python {

// Returns an index. No weight may be negative or NaN. If some are infinite, it is one of those, and
// if all are zero, it is any.
inline int draw_by_weight(std::span<double> weights, Rng& rng) {
  double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0 || std::isinf(total)) {
    const double greatest = *std::ranges::max_element(weights);
    for (double& weight : weights) weight = static_cast<double>(weight == greatest);
    total = std::accumulate(weights.begin(), weights.end(), 0.0);
  }
  double left = rng.uniform() * total;
  int chosen = 0;
  // Rounding may leave something over, and the last move with any weight then takes it.
  for (int index = 0; index < std::ssize(weights) && left >= 0; ++index) {
    if (weights[index] > 0) chosen = index;
    left -= weights[index];
  }
  return chosen;
}

}  // namespace pitlab::python
