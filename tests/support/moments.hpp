// A sample's mean, and how well it is known.
#pragma once

#include <cmath>

namespace pitlab::test {

struct Moments {
  double mean = 0;
  double variance = 0;  // Of the mean.

  template <class Values>
  explicit Moments(const Values& values) {
    const auto count = static_cast<double>(values.size());
    for (const double value : values) mean += value / count;
    for (const double value : values) variance += std::pow((value - mean) / count, 2);
  }
};

}  // namespace pitlab::test
