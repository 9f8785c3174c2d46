#include <pitlab/experiments/report/measures/fairness.hpp>

namespace pitlab::internal {

Fairness::Verdict Fairness::verdict() const {
  if (limit_bound()) return Verdict::kNone;
  const Interval interval = share_interval(score);
  if (interval.low > 0.5) return Verdict::kFirst;
  return interval.high < 0.5 ? Verdict::kSecond : Verdict::kNoEdgeFound;
}

std::optional<Estimate> Fairness::by(FairnessMeasure measure) const {
  if (measure == FairnessMeasure::kRoundOne) return round_one;
  if (measure == FairnessMeasure::kWithoutLimit && (without_limit || limit_bound()))
    return without_limit;
  return score;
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
        {"exact_score", exact[pairing.key.game].played.score},
        {"exact_margin", exact[pairing.key.game].played.margin},
        {"score_without_limit",
         pairing.without_limit ? share_interval(*pairing.without_limit) : kNoInterval}};
  };
  report.declare("advantage", row_of({}, PairingResults()));
  for (const Fairness& pairing : pairings)
    report.add("advantage", row_of(pairing, tally.pairings().at(pairing.key).results));
}

}  // namespace pitlab::internal
