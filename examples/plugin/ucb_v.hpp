// UCB-V (Audibert, Munos and Szepesvári 2009), a selection rule for `mcts`:
//
//   Q + sqrt(2 V E / n) + 3 b E / n,  where E = zeta ln N, and V is the variance of the rewards
#pragma once

#include <pitlab/agents/search_rules.hpp>

#include <cmath>

class UcbV {
 public:
  static pitlab::Description describe() {
    return {"ucb_v",
            "UCB with an empirical Bernstein bound",
            {pitlab::Option::real("zeta", 1.2, 0, 100, "the scale of UCB-V's exploration"),
             pitlab::Option::real("bias", 0.1, 0, 100, "b, the weight of UCB-V's last term")}};
  }

  explicit UcbV(const pitlab::Options& options)
      : zeta_(options.real("zeta")), bias_(options.real("bias")) {}

  [[nodiscard]] double score(const pitlab::NodeStatistics& parent,
                             const pitlab::NodeStatistics& child) const {
    const double e_over_n = zeta_ * std::log(parent.visits) / child.visits;
    return child.mean + std::sqrt(2 * child.variance * e_over_n) + 3 * bias_ * e_over_n;
  }

 private:
  double zeta_;
  double bias_;
};
