// How the first player's score changes along a numeric rule, and with the agents' budget.
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/kinds/analysis/sections.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

// Self-play scores against a number, in its order, by the best measure that they all have.
struct Curve {
  explicit Curve(const std::map<double, const Fairness*>& pairings) {
    std::vector<const Fairness*> played;
    for (const auto& [x, pairing] : pairings) {
      if (pairing == nullptr) continue;
      xs.push_back(x);
      played.push_back(pairing);
    }
    measure = common_measure(played);
    for (const Fairness* pairing : played)
      scores.push_back(wilson_interval(pairing->estimate(measure).value()));
  }

  std::vector<double> xs;
  std::vector<Interval> scores;
  FairnessMeasure measure;
};

// Under komi, that is the margin with perfect play. Of another option, it is a value that draws.
std::optional<double> exact_fair_value(const RuleGrid::Series& series, const Measures& measures) {
  for (const auto& [value, rule_set] : series.rule_sets) {
    const ExactValues& exact = measures.exact[rule_set];
    const ExactValues::Value& reference = exact.reference;
    if (series.option == "komi" && reference.margin && exact.komi_shifts_margin)
      return value + *reference.margin;
    if (reference.score == 0.5) return value;
  }
  return {};
}

std::string fair_value_text(const Curve& curve, const Interval& fair) {
  if (std::isnan(fair.value)) return "-";
  const double range = curve.xs.back() - curve.xs.front();
  const int decimals = std::clamp(2 - static_cast<int>(std::ceil(std::log10(range / 5))), 0, 6);
  const auto text = [&](double bound, const char* open, double end) {
    return std::isnan(bound) ? fmt::format("{} or {}", end, open)
                             : decimal_text({bound, NAN, NAN}, decimals);
  };
  return fmt::format("{} ({} to {})", text(fair.value, "", 0),
                     text(fair.low, "less", curve.xs.front()),
                     text(fair.high, "more", curve.xs.back()));
}

// Completes "the first player's score ...".
std::string crossing_text(const Curve& curve, const Interval& fair, const std::string& option) {
  const auto allowing_half = std::ranges::count_if(
      curve.scores, [](const Interval& score) { return score.low <= 0.5 && score.high >= 0.5; });
  const std::string range =
      fmt::format("for {} from {} to {}", option, curve.xs.front(), curve.xs.back());
  if (allowing_half == std::ssize(curve.scores)) return "cannot be told from half " + range;
  if (!std::isnan(fair.value))
    return fmt::format("crosses half at {}={}", option, fair_value_text(curve, fair));
  return fmt::format("stays {} half {}{}", curve.scores[0].value > 0.5 ? "above" : "below", range,
                     allowing_half > 0 ? ", though not significantly so at every value" : "");
}

// A slope is fitted to all the scores, so it can hide a step that clearly goes the other way.
std::string trend_text(const Interval& slope, const std::vector<Interval>& scores) {
  const bool rises = slope.low > 0;
  if (!rises && !(slope.high < 0)) return "is not shown to change with skill";
  const auto reverses = [&](const Interval& weaker, const Interval& stronger) {
    return rises ? stronger.high < weaker.low : stronger.low > weaker.high;
  };
  const bool is_steady = std::ranges::adjacent_find(scores, reverses) == scores.end();
  return fmt::format("{} with skill{}", rises ? "rises" : "falls",
                     is_steady ? "" : " on the whole, but not at every step");
}

// Agents that differ only in the amount of a budget, under one game's rules.
struct SkillSeries {
  std::string family;
  std::string budget;
  std::size_t rule_set;
  std::map<double, const Fairness*> pairings{};  // By the amount.
};

std::vector<SkillSeries> series_of_families(const Tally& tally, const Measures& measures) {
  std::vector<SkillSeries> all;
  for (std::size_t rule_set = 0; rule_set < tally.config().games.size(); ++rule_set) {
    for (const Family& family : tally.config().families()) {
      SkillSeries& series = all.emplace_back(SkillSeries{family.name, family.budget, rule_set});
      for (const std::string& label : family.agents) {
        const int agent = index_of_label(tally.labels(), label);
        const Spec spec = tally.config().spec_of(*tally.agents()[agent], rule_set);
        series.pairings[number_in(spec, family.budget).value()] =
            measures.self_play(rule_set, agent);
      }
    }
  }
  return all;
}

// Under a list of budgets, each agent is a family of its own.
std::vector<SkillSeries> series_of_budgets(const Tally& tally, const Measures& measures) {
  const Config& config = tally.config();
  std::vector<SkillSeries> all;
  for (std::size_t first = 0; config.budgets[first] == config.budgets[0]; ++first) {
    for (int agent = 0; agent < std::ssize(tally.agents()); ++agent) {
      const AgentConfig& played = *tally.agents()[agent];
      if (played.per_budget.empty()) continue;
      for (const auto& limit : played.per_budget.at(config.budgets[0])) {
        SkillSeries& series = all.emplace_back(SkillSeries{played.label, limit.first, first});
        for (std::size_t i = 0; i < config.games.size(); ++i) {
          const auto amount = number_in(config.spec_of(played, i), limit.first);
          if (config.games[i] == config.games[first] && amount > 0)
            series.pairings[*amount] = measures.self_play(i, agent);
        }
      }
    }
  }
  return all;
}

}  // namespace

void present_fair_values(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                         Report& report) {
  const std::vector<RuleGrid::Series> all = grid.numeric_series();
  Table table;
  std::vector<Finding> findings;
  // In a grid of several numbers, no one series is the answer, and the ranking leads.
  bool leads = false;
  for (const RuleGrid::Series& series : all) {
    const std::optional<double> exact = exact_fair_value(series, measures);
    const std::string& budget = tally.config().budgets[series.rule_sets.begin()->second];
    // The strongest agent comes first, since its answer is the one that is wanted.
    for (int agent = static_cast<int>(tally.labels().size()) - 1; agent >= 0; --agent) {
      std::map<double, const Fairness*> pairings;
      for (const auto& [value, rule_set] : series.rule_sets)
        pairings[value] = measures.self_play(rule_set, agent);
      const Curve curve(pairings);
      if (curve.xs.size() < 2) continue;
      const Interval fair = crossing_of_half(curve.xs, curve.scores);
      leads = leads || series.option == "komi" || (all.size() == 1 && !std::isnan(fair.value));
      const std::string& label = tally.labels()[agent];
      report.add("balance", {game_columns(series.game, budget),
                             {"agent", label},
                             {"option", series.option},
                             {"measure", name_of(curve.measure)},
                             {"fair_value", fair},
                             {"exact_fair_value", exact}});
      for (std::size_t i = 0; i < curve.xs.size(); ++i) {
        report.add("balance_scores", {game_columns(series.game, budget),
                                      {"agent", label},
                                      {"option", series.option},
                                      {"value", curve.xs[i]},
                                      {"score", curve.scores[i]}});
      }
      const std::string who =
          tally.agents()[agent]->per_budget.empty() ? label : label + at_budget(budget);
      table.push_back({all.size() > 1 ? Row("rules", series.game) : Row(),
                       {"agent", who},
                       {"fair value", fair_value_text(curve, fair)},
                       {"of", series.option},
                       {"exact", exact ? number_text(*exact) : ""}});
      findings.push_back(
          {fmt::format(
               "For {} in {}, {}, the first player's {} {}.{}", who, series.game, report.conditions,
               in_words(curve.measure), crossing_text(curve, fair, series.option),
               exact ? fmt::format(" With perfect play, {}={} is a draw.", series.option, *exact)
                     : ""),
           /*detail=*/!findings.empty()});
    }
  }
  if (table.empty()) return;
  Section& section = report.section("Where the game becomes fair",
                                    leads ? Section::Order::kAnswer : Section::Order::kAside);
  section.findings = findings;
  if (table.size() > 1) section.tables.push_back({table, /*caption=*/"", /*tex_file=*/"fairness"});
}

void present_skill_trends(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                          Report& report) {
  const Config& config = tally.config();
  const bool one_game =
      std::ranges::count(config.games, config.games[0]) == std::ssize(config.games);
  const bool cut_short = std::ranges::any_of(measures.pairings, &Fairness::limit_dominates);
  Table table;
  std::vector<Finding> findings;
  for (const SkillSeries& series : config.has("budget") ? series_of_budgets(tally, measures)
                                                        : series_of_families(tally, measures)) {
    const Curve curve(series.pairings);
    if (curve.xs.size() < 2) continue;
    std::vector<double> doublings = curve.xs;
    for (double& amount : doublings) amount = std::log2(amount);
    const Interval slope = slope_of_intervals(doublings, curve.scores);
    report.add("skill_trend", {{"game", config.games[series.rule_set]},
                               {"family", series.family},
                               {"budget", series.budget},
                               {"measure", name_of(curve.measure)},
                               {"per_doubling", slope}});
    const std::string points =
        signed_text({100 * slope.value, 100 * slope.low, 100 * slope.high}, 1);
    const std::string rules =
        config.has("budget") ? config.game_name(series.rule_set) : grid.label(series.rule_set);
    table.push_back({one_game ? Row() : Row("rule set", rules),
                     {"family", series.family},
                     cut_short ? Row("measure", std::array{"as played", "no limit", "round one"}.at(
                                                    static_cast<std::size_t>(curve.measure)))
                               : Row(),
                     {"weakest", percent_text(curve.scores.front().value)},
                     {"strongest", percent_text(curve.scores.back().value)},
                     {"points a doubling", points}});
    const Interval& strongest = curve.scores.back();
    const Fairness& last = *series.pairings.at(curve.xs.back());
    const std::string verdict = last.repeats_one_game
                                    ? verdict_text(last, config)
                                    : verdict_text(Fairness::verdict_of(strongest), config);
    findings.push_back(
        {fmt::format(
             "When {}{} plays itself {} at {}={}, {}{}. The first player's {} is {}, against "
             "{} at {}={}. It {}: {} points a doubling, on average.",
             series.family, one_game ? "" : " under " + rules, report.conditions, series.budget,
             number_text(curve.xs.back()), verdict,
             curve.measure == FairnessMeasure::kRoundOne && !last.repeats_one_game ? " in round one"
                                                                                   : "",
             in_words(curve.measure), percent_text(strongest),
             percent_text(curve.scores.front().value), series.budget, number_text(curve.xs.front()),
             trend_text(slope, curve.scores), points),
         /*detail=*/!findings.empty()});
  }
  if (table.empty()) return;
  // A config with several rule sets asks first how they compare.
  Section& section = report.section("The advantage by skill",
                                    one_game ? Section::Order::kAnswer : Section::Order::kOverview);
  section.findings = findings;
  if (table.size() > 1) section.tables.push_back({table, /*caption=*/"", /*tex_file=*/"fairness"});
}

}  // namespace pitlab::internal
