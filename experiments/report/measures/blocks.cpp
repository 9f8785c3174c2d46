#include <pitlab/experiments/report/measures/blocks.hpp>

namespace pitlab::internal {

Estimate ratio_estimate(const BlockSum& part, const BlockSum& whole, double clusters) {
  std::vector<SampleCluster> blocks;
  for (int block = 0; block < kBlocks; ++block) {
    if (whole.in_block(block) > 0) blocks.push_back({part.in_block(block), whole.in_block(block)});
  }
  Estimate estimate = Estimate::from_clusters(blocks);
  // The blocks give the variance and its degrees of freedom. The effective size, which limits how
  // rare an event can be shown to be, counts the clusters within the blocks.
  if (std::ssize(blocks) > 1) {
    const double per_block =
        std::min(clusters, static_cast<double>(whole.games())) / static_cast<double>(blocks.size());
    estimate.effective_size *= std::max(per_block, 1.0);
  }
  return estimate;
}

int bucket_of(int value, int exact_up_to) {
  if (value <= exact_up_to) return value;
  int width = 10;
  while (value >= 100 * width) width *= 10;
  return value / width * width;
}

}  // namespace pitlab::internal
