#include <pitlab/experiments/report/measures/rule_differences.hpp>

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
  RuleDifference found{b.key, a.key.game, FairnessMeasure::kScore, {}, ""};
  if (a.limit_bound() || b.limit_bound()) found.measure = FairnessMeasure::kWithoutLimit;
  if (!a.by(found.measure) || !b.by(found.measure)) found.measure = FairnessMeasure::kRoundOne;
  found.change = difference(share_interval(b.by(found.measure).value(), confidence),
                            share_interval(a.by(found.measure).value(), confidence));
  if (found.measure == FairnessMeasure::kScore || found.significant()) return found;
  if (found.measure == FairnessMeasure::kRoundOne) {
    found.doubt =
        "too few matches ended, so only round one is compared, which a rule of later rounds cannot "
        "touch";
  } else if (a.without_limit && b.without_limit &&
             differ_only_in_round_limit(*games[a.key.game], *games[b.key.game])) {
    found.doubt = "the rule sets differ only in the round limit, which this measure leaves out";
  }
  return found;
}

}  // namespace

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
  std::vector<RuleDifference> all;
  for (const auto& [a, b] : comparisons) {
    const RuleDifference& found = all.emplace_back(
        compare_rules(games, *a, *b, 1 - 0.05 / static_cast<double>(comparisons.size())));
    report.add(
        "rule_differences",
        {tally.names(b->key),
         {"baseline", games[a->key.game]->text()},
         {"measure", name_of(found.measure)},
         {"difference", found.change},
         {"comparisons", comparisons.size()},
         {"significant", found.doubt.empty() ? std::optional(found.significant()) : std::nullopt},
         {"note", found.doubt}});
  }
  return all;
}

}  // namespace pitlab::internal
