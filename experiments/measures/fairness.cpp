#include <pitlab/experiments/measures/fairness.hpp>

namespace pitlab::internal {

Fairness::Verdict Fairness::verdict() const {
  if (limit_bound()) return Verdict::kNone;
  const Interval interval = share_interval(score);
  if (interval.low > 0.5) return Verdict::kFirst;
  return interval.high < 0.5 ? Verdict::kSecond : Verdict::kNoEdgeFound;
}

void report_advantage(const Tally& tally, const std::vector<Fairness>& pairings,
                      const std::vector<ExactValues>& exact, Report& report) {
  const auto row_of = [&](const Fairness& pairing, const PairingResults& results) -> Row {
    constexpr std::array kVerdicts{"first", "second", "no_edge_found", "no_verdict"};
    const Interval score = share_interval(pairing.score);
    return {
        tally.names(pairing.key),
        first_player_outcomes(results),
        {"score", score},
        {"elo", elo_interval(score, static_cast<double>(results.games()))},
        {"round_one_score", pairing.round_one ? share_interval(*pairing.round_one) : kNoInterval},
        {"verdict", kVerdicts[static_cast<int>(pairing.verdict())]},
        {"exact_score", exact[pairing.key.game].score},
        {"exact_margin", exact[pairing.key.game].margin}};
  };
  report.declare("advantage", row_of({}, PairingResults()));
  for (const Fairness& pairing : pairings)
    report.add("advantage", row_of(pairing, tally.pairings().at(pairing.key).results));
}

// Bonferroni's correction makes all the intervals hold together.
std::vector<RuleDifference> report_rule_differences(const GameList& games, const Tally& tally,
                                                    const std::vector<Fairness>& pairings,
                                                    Report& report) {
  std::vector<std::pair<const Fairness*, const Fairness*>> comparisons;
  for (const Fairness& a : pairings) {
    for (const Fairness& b : pairings) {
      if (a.key.game < b.key.game && a.key.agent == b.key.agent &&
          a.key.opponent == b.key.opponent &&
          games[a.key.game]->name() == games[b.key.game]->name())
        comparisons.emplace_back(&a, &b);
    }
  }
  std::vector<RuleDifference> found;
  for (const auto& [a, b] : comparisons) {
    const bool by_round_one = a->limit_bound() || b->limit_bound();
    const auto interval = [&](const Fairness& f) {
      return share_interval(by_round_one ? f.round_one.value() : f.score,
                            1 - 0.05 / static_cast<double>(comparisons.size()));
    };
    found.push_back({b->key, a->key.game, by_round_one, difference(interval(*b), interval(*a))});
    report.add("rule_differences", {tally.names(b->key),
                                    {"baseline", games[a->key.game]->text()},
                                    {"measure", by_round_one ? "round_one_score" : "score"},
                                    {"difference", found.back().change},
                                    {"comparisons", comparisons.size()},
                                    {"significant", found.back().significant()}});
  }
  return found;
}

}  // namespace pitlab::internal
