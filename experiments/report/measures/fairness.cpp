#include <pitlab/experiments/report/measures/fairness.hpp>

namespace pitlab::internal {
namespace {

bool differ_only_in_round_limit(const AnyGame& a, const AnyGame& b) {
  const auto other_settings = [](const AnyGame& game) {
    Settings settings = Spec::parse(game.text()).settings;
    std::erase_if(settings, [](const auto& setting) { return setting.first == "max_rounds"; });
    return settings;
  };
  return other_settings(a) == other_settings(b);
}

RuleDifference compare_rules(const GameList& games, const Fairness& a, const Fairness& b,
                             double confidence) {
  RuleDifference result{b.key, a.key.game, common_measure(std::array{&a, &b})};
  result.change = difference(wilson_interval(b.estimate(result.measure).value(), confidence),
                             wilson_interval(a.estimate(result.measure).value(), confidence));
  if (result.measure == FairnessMeasure::kScore || result.significant()) return result;
  if (result.measure == FairnessMeasure::kRoundOne) {
    result.caveat =
        "too few matches ended, so only round one is compared, which a rule of later rounds cannot "
        "touch";
  } else if (a.without_limit && b.without_limit &&
             differ_only_in_round_limit(*games[a.key.game], *games[b.key.game])) {
    result.caveat = "the rule sets differ only in the round limit, which this measure leaves out";
  }
  return result;
}

}  // namespace

Fairness::Verdict Fairness::verdict() const {
  if (limit_dominates() && !without_limit) return is_endless ? Verdict::kEndless : Verdict::kNone;
  if (openings_differ) return Verdict::kOpeningsDiffer;
  return verdict_of(wilson_interval(limit_dominates() ? *without_limit : score));
}

Fairness::Verdict Fairness::verdict_of(const Interval& score) {
  if (score.low > 0.5) return Verdict::kFirst;
  return score.high < 0.5 ? Verdict::kSecond : Verdict::kNoEdgeFound;
}

std::optional<Estimate> Fairness::estimate(FairnessMeasure measure) const {
  if (measure == FairnessMeasure::kRoundOne) return round_one;
  if (measure == FairnessMeasure::kWithoutLimit && (without_limit || limit_dominates()))
    return without_limit;
  return score;
}

std::string Fairness::without_limit_text() const {
  if (const auto match = estimate(FairnessMeasure::kWithoutLimit))
    return percent_text(wilson_interval(*match));
  return is_endless ? "can be endless" : "unknown";
}

FairnessMeasure common_measure(std::span<const Fairness* const> pairings) {
  if (std::ranges::none_of(pairings, &Fairness::limit_dominates)) return FairnessMeasure::kScore;
  const auto has_chain = [](const Fairness* one) {
    return one->estimate(FairnessMeasure::kWithoutLimit).has_value();
  };
  return std::ranges::all_of(pairings, has_chain) ? FairnessMeasure::kWithoutLimit
                                                  : FairnessMeasure::kRoundOne;
}

void report_advantage(const Tally& tally, const std::vector<Fairness>& pairings,
                      const std::vector<ExactValues>& exact, Report& report) {
  const auto row_of = [&](const Fairness& pairing, const PairingResults& results) -> Row {
    constexpr std::array kVerdicts{"first",      "second",          "no_edge_found",
                                   "no_verdict", "openings_differ", "endless"};
    const Interval score = wilson_interval(pairing.score);
    return {
        tally.name_columns(pairing.key),
        first_player_outcomes(results),
        {"score", score},
        {"elo", elo_interval(score, static_cast<double>(results.games()))},
        {"round_one_score", pairing.round_one ? wilson_interval(*pairing.round_one) : kNoInterval},
        {"verdict", kVerdicts[static_cast<int>(pairing.verdict())]},
        {"exact_score", exact[pairing.key.game].played.score},
        {"exact_margin", exact[pairing.key.game].played.margin},
        {"score_without_limit",
         pairing.without_limit ? wilson_interval(*pairing.without_limit) : kNoInterval},
        {"measure", name_of(common_measure(std::array{&pairing}))}};
  };
  report.declare("advantage", row_of({}, PairingResults()));
  for (const Fairness& pairing : pairings)
    report.add("advantage", row_of(pairing, tally.pairings().at(pairing.key).results));
}

std::vector<RuleDifference> report_rule_differences(const GameList& games, const Tally& tally,
                                                    const std::vector<Fairness>& pairings,
                                                    Report& report) {
  std::vector<std::pair<const Fairness*, const Fairness*>> comparisons;
  for (const Fairness& a : pairings) {
    for (const Fairness& b : pairings) {
      if (a.key.game < b.key.game && a.key.agent == b.key.agent &&
          a.key.opponent == b.key.opponent &&
          tally.config().budgets[a.key.game] == tally.config().budgets[b.key.game] &&
          games[a.key.game]->name() == games[b.key.game]->name())
        comparisons.emplace_back(&a, &b);
    }
  }
  // Bonferroni's correction makes the intervals simultaneous.
  const double confidence = 1 - 0.05 / static_cast<double>(comparisons.size());
  std::vector<RuleDifference> all;
  for (const auto& [a, b] : comparisons) {
    const RuleDifference& result = all.emplace_back(compare_rules(games, *a, *b, confidence));
    report.add("rule_differences",
               {tally.name_columns(b->key),
                {"baseline", games[a->key.game]->text()},
                {"measure", name_of(result.measure)},
                {"difference", result.change},
                {"comparisons", comparisons.size()},
                {"significant",
                 result.caveat.empty() ? std::optional(result.significant()) : std::nullopt},
                {"note", result.caveat}});
  }
  return all;
}

}  // namespace pitlab::internal
