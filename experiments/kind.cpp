#include <pitlab/experiments/kind.hpp>

#include <set>

namespace pitlab::internal {

void Reporter::present(const Tally& /*tally*/, const Measures& measures) {
  std::set<std::size_t> warned_rule_sets;
  for (const Fairness& pairing : measures.pairings) {
    if (!pairing.limit_dominates()) continue;
    if (!warned_rule_sets.insert(pairing.key.game).second) continue;
    report_.add_finding(
        config_.title(pairing.key.game),
        "The first-player figures are no verdict on fairness: over 5% of a pairing's matches "
        "ended at the round limit, which favours whoever starts the last round. advantage.csv "
        "has round one, and markov.csv the match without a limit.");
  }
}

}  // namespace pitlab::internal
