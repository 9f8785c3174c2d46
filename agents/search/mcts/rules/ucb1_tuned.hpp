// Internal. UCB1-Tuned (Auer, Cesa-Bianchi and Fischer 2002, "Finite-time analysis of the
// multiarmed bandit problem") explores a move less if its rewards vary little:
//
//   Q + c sqrt(ln N / n * min(1/4, V)),  where V = variance + sqrt(2 ln N / n)
//
// The paper's c is 1, and 1/4 is the most that a reward from 0 to 1 can vary.
#pragma once

#include <pitlab/agents/search/mcts/rules/uct.hpp>

namespace pitlab::internal {

class Ucb1Tuned {
 public:
  static Description describe() {
    return {"ucb1_tuned",
            "UCB1 with each move's variance",
            {exploration_option(1), Option::real("max_variance", 0.25, 0, 1,
                                                 "UCB1-Tuned's cap on its bound of variance")}};
  }

  explicit Ucb1Tuned(const Options& options)
      : c_(options.real("exploration")), max_variance_(options.real("max_variance")) {}

  [[nodiscard]] double score(const NodeStatistics& parent, const NodeStatistics& child) const {
    const double log_ratio = std::log(parent.visits) / child.visits;
    const double v = child.variance + std::sqrt(2 * log_ratio);
    return child.mean + c_ * std::sqrt(log_ratio * std::min(max_variance_, v));
  }

 private:
  double c_;
  double max_variance_;
};

}  // namespace pitlab::internal
