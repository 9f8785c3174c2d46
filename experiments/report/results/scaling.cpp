#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/results/scaling.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace pitlab::internal {
namespace {

// The rated agents of one family.
struct ScalingCurve {
  const Family* family;
  std::multimap<double, int> members;  // Agents, by their amount of the budget.
  Interval slope = kNoInterval;        // Elo per doubling of the budget.
  bool bounded = true;  // Whether the games, and not just the prior, bound the slope.

  [[nodiscard]] double min_amount() const { return members.begin()->first; }
  [[nodiscard]] double max_amount() const { return members.rbegin()->first; }

  [[nodiscard]] std::string slope_text() const {
    return bounded || std::isnan(slope.value) ? signed_text(slope) : one_sided_text(slope);
  }
};

ScalingCurve curve_of(const Family& family, const RuleSetRatings& ratings) {
  ScalingCurve curve{&family, {}};
  for (const int agent : ratings.order()) {
    if (std::ranges::count(family.agents, ratings.label(agent)) > 0)
      curve.members.emplace(number_in(ratings.tally().agents()[agent]->spec, family.budget).value(),
                            agent);
  }
  if (curve.members.empty() || curve.min_amount() == curve.max_amount()) return curve;
  const int first = curve.members.begin()->second;
  std::vector<std::pair<int, double>> points;
  for (const auto& [amount, agent] : curve.members) {
    if (ratings.group(agent) != ratings.group(first)) return curve;
    curve.bounded = curve.bounded && ratings.bounded(first, agent);
    points.emplace_back(agent, std::log2(amount));
  }
  curve.slope = ratings.fit().slope(points);
  return curve;
}

// Tabulates Elo with a row for each amount and a column for each family, which fits a page best.
Table amounts_table(const std::vector<ScalingCurve>& curves, const RuleSetRatings& ratings) {
  std::set<double> amounts;
  for (const ScalingCurve& curve : curves) {
    for (const auto& member : curve.members) amounts.insert(member.first);
  }
  const std::string& budget = curves[0].family->budget;
  Table table;
  for (const double amount : amounts) {
    Row& row = table.emplace_back(budget, number_text(amount));
    for (const ScalingCurve& curve : curves) {
      const auto found = curve.members.find(amount);
      row.add(curve.family->name,
              found == curve.members.end() ? "" : ratings.elo_text(found->second));
    }
  }
  Row& last = table.emplace_back(budget, "a doubling");
  for (const ScalingCurve& curve : curves) last.add(curve.family->name, curve.slope_text());
  return table;
}

}  // namespace

void Scaling::add(const RuleSetRatings& ratings) {
  const std::string title = ratings.title();
  const Config& config = ratings.tally().config();
  const bool several_rule_sets = config.games.size() > 1;
  std::map<std::string, std::vector<ScalingCurve>> by_budget;
  for (const Family& family : families_) {
    const ScalingCurve curve = curve_of(family, ratings);
    if (curve.members.empty()) continue;
    by_budget[family.budget].push_back(curve);
    for (const auto& [amount, agent] : curve.members) {
      report_.add("scaling",
                  {{"game", config.games[ratings.rule_set()]},
                   {"family", family.name},
                   {"agent", ratings.label(agent)},
                   {"budget", family.budget},
                   {"amount", amount},
                   {"elo", ratings.elo(agent)},
                   {"ms_per_move", ratings.tally().agent(ratings.rule_set(), agent).ms_per_move()},
                   {"elo_per_doubling", curve.slope},
                   {"bounded", curve.bounded}});
    }
    if (std::isnan(curve.slope.value)) continue;
    const std::string range =
        fmt::format("{} to {}", number_text(curve.min_amount()), number_text(curve.max_amount()));
    slopes_.push_back({several_rule_sets ? Row{"rule set", title} : Row(),
                       {"family", family.name},
                       {"Elo a doubling", curve.slope_text()},
                       {"of", family.budget + ", " + range}});
    findings_.push_back(
        {fmt::format("{}{} gains {} Elo with each doubling of {}, on average from {}{}.",
                     several_rule_sets ? title + ": " : "", family.name, curve.slope_text(),
                     family.budget, range,
                     curve.bounded ? "" : "; some games were too one-sided to show how much"),
         /*detail=*/!findings_.empty()});
  }
  for (const auto& [budget, curves] : by_budget)
    amount_tables_.push_back(
        {amounts_table(curves, ratings), fmt::format("Elo by {} in {}", budget, title), "scaling"});
}

void Scaling::finish() {
  if (amount_tables_.empty()) return;
  Section& section = report_.section(
      "Strength by budget", slopes_.empty() ? Section::Order::kAside : Section::Order::kAnswer);
  section.findings = findings_;
  if (slopes_.size() > 1) section.tables.push_back({slopes_});
  for (CaptionedTable& captioned : amount_tables_) captioned.detail = slopes_.size() > 1;
  section.tables.insert(section.tables.end(), amount_tables_.begin(), amount_tables_.end());
}

}  // namespace pitlab::internal
