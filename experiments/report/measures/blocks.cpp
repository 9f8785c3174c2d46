#include <pitlab/experiments/report/measures/blocks.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pitlab::internal {

double BlockSum::total() const { return std::accumulate(sums_.begin(), sums_.end(), 0.0); }
std::int64_t BlockSum::count() const { return std::llround(total()); }

Estimate ratio_estimate(const BlockSum& part, const BlockSum& whole, double samples) {
  std::vector<Sample> blocks;
  for (int block = 0; block < kBlocks; ++block) {
    if (whole.in(block) > 0) blocks.push_back({part.in(block), whole.in(block)});
  }
  Estimate estimate = Estimate::of(blocks);
  // The blocks give the variance and its degrees of freedom. How rare an event can be shown to be
  // depends on the samples within them.
  if (std::ssize(blocks) > 1) {
    const double crowding =
        std::min(samples, static_cast<double>(whole.games())) / static_cast<double>(blocks.size());
    estimate.samples *= std::max(crowding, 1.0);
  }
  return estimate;
}

int coarse(int value, int exact_up_to) {
  if (value <= exact_up_to) return value;
  int step = 10;
  while (value >= 100 * step) step *= 10;
  return value / step * step;
}

}  // namespace pitlab::internal
