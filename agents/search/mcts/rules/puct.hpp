// Internal. PUCT, as in AlphaGo Zero (Silver and others 2017, "Mastering the game of Go without
// human knowledge"), explores each move in proportion to its prior P:
//
//   Q + c P sqrt(N) / (1 + n)
#pragma once

#include <pitlab/agents/search/mcts/rules/uct.hpp>

namespace pitlab::internal {

class Puct {
 public:
  static constexpr bool kScoresUntriedMoves = true;

  static Description describe() {
    return {"puct", "Q + c P sqrt(N) / (1 + n)", {exploration_option(std::numbers::sqrt2)}};
  }

  explicit Puct(const Options& options) : c_(static_cast<float>(options.real("exploration"))) {}

  [[nodiscard]] double score(const NodeStatistics& parent, const NodeStatistics& child) const {
    const float c_sqrt_n = c_ * std::sqrt(static_cast<float>(parent.visits));
    return static_cast<float>(child.mean) +
           c_sqrt_n * static_cast<float>(child.prior) / static_cast<float>(1 + child.visits);
  }

 private:
  float c_;
};

}  // namespace pitlab::internal
