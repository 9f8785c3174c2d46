// Internal. The rules for the move that is played: the robust, the max and the secure child
// (Chaslot and others 2008, "Progressive strategies for Monte-Carlo tree search").
#pragma once

#include <pitlab/agents/search_rules.hpp>

#include <cmath>

namespace pitlab::internal {

struct RobustChild {
  static Description describe() { return {"visits", "the most visited move", {}}; }
  explicit RobustChild(const Options& /*options*/) {}
  static double score(const NodeStatistics& /*parent*/, const NodeStatistics& child) {
    return child.visits;
  }
};

struct MaxChild {
  static Description describe() { return {"mean", "the move with the best mean reward", {}}; }
  explicit MaxChild(const Options& /*options*/) {}
  static double score(const NodeStatistics& /*parent*/, const NodeStatistics& child) {
    return child.mean;
  }
};

// The move with the greatest lower confidence bound, Q - A / sqrt(n).
class SecureChild {
 public:
  static Description describe() {
    return {"secure",
            "the move with the best lower confidence bound",
            {Option::real("secure_weight", 1, 0, 1000, "A in the secure child's Q - A / sqrt(n)")
                 .tuned_over_log(0.02, 4)}};
  }

  explicit SecureChild(const Options& options) : a_(options.real("secure_weight")) {}

  [[nodiscard]] double score(const NodeStatistics& /*parent*/, const NodeStatistics& child) const {
    return child.mean - a_ / std::sqrt(child.visits);
  }

 private:
  double a_;
};

}  // namespace pitlab::internal
