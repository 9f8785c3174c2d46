#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/results/scaling.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace pitlab::internal {
namespace {

// The rated members of one family.
struct ScalingCurve {
  const Family* family;
  std::multimap<double, int> members;  // By their amounts of the budget.
  Interval slope = kNoInterval;
  bool bounded = true;

  [[nodiscard]] double least() const { return members.begin()->first; }
  [[nodiscard]] double most() const { return members.rbegin()->first; }

  [[nodiscard]] std::string slope_text() const {
    return bounded || std::isnan(slope.value) ? signed_text(slope) : one_sided_text(slope);
  }
};

ScalingCurve curve_of(const Family& family, const RatedField& field) {
  ScalingCurve curve{&family, {}};
  for (const int agent : field.order()) {
    if (std::ranges::count(family.agents, field.label(agent)) > 0)
      curve.members.emplace(field.tally().agents()[agent]->number(family.budget).value(), agent);
  }
  if (curve.members.empty() || curve.least() == curve.most()) return curve;
  const int first = curve.members.begin()->second;
  std::vector<std::pair<int, double>> places;
  for (const auto& [amount, agent] : curve.members) {
    if (field.group(agent) != field.group(first)) return curve;
    curve.bounded = curve.bounded && field.bounded(first, agent);
    places.emplace_back(agent, std::log2(amount));
  }
  curve.slope = field.fit().slope(places);
  return curve;
}

// A row for each amount and a column for each family, which suits a page better than the reverse.
Table amounts_table(const std::vector<ScalingCurve>& curves, const RatedField& field) {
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
              found == curve.members.end() ? "" : signed_text(field.elo(found->second)));
    }
  }
  Row& last = table.emplace_back(budget, "a doubling");
  for (const ScalingCurve& curve : curves) last.add(curve.family->name, curve.slope_text());
  return table;
}

}  // namespace

void Scaling::add(const RatedField& field) {
  const Config& config = field.tally().config();
  const std::string title = config.title(field.rule_set());
  const bool several = config.games.size() > 1;
  std::map<std::string, std::vector<ScalingCurve>> by_budget;
  for (const Family& family : families_) {
    const ScalingCurve curve = curve_of(family, field);
    if (curve.members.empty()) continue;
    by_budget[family.budget].push_back(curve);
    for (const auto& [amount, agent] : curve.members) {
      report_.add("scaling",
                  {{"game", field.game()},
                   {"family", family.name},
                   {"agent", field.label(agent)},
                   {"budget", family.budget},
                   {"amount", amount},
                   {"elo", field.elo(agent)},
                   {"ms_per_move", field.tally().agent(field.rule_set(), agent).ms_per_move()},
                   {"elo_per_doubling", curve.slope},
                   {"bounded", curve.bounded}});
    }
    if (std::isnan(curve.slope.value)) continue;
    const std::string range =
        fmt::format("{} to {}", number_text(curve.least()), number_text(curve.most()));
    slopes_.push_back({several ? Row{"rule set", title} : Row(),
                       {"family", family.name},
                       {"Elo a doubling", curve.slope_text()},
                       {"of", family.budget + ", " + range}});
    findings_.push_back(
        {fmt::format("{}{} gains {} Elo with each doubling of {}, on average from {}{}.",
                     several ? title + ": " : "", family.name, curve.slope_text(), family.budget,
                     range, curve.bounded ? "" : "; sweeps hide how much"),
         !findings_.empty()});
  }
  for (const auto& [budget, curves] : by_budget)
    by_amount_.push_back(
        {amounts_table(curves, field), fmt::format("Elo by {} in {}", budget, title), "scaling"});
}

void Scaling::finish() {
  if (by_amount_.empty()) return;
  Section& section = report_.section(
      "Strength by budget", slopes_.empty() ? Section::Place::kAside : Section::Place::kAnswer);
  section.findings = findings_;
  if (slopes_.size() > 1) section.displays.push_back({slopes_});
  for (Display& display : by_amount_) display.detail = slopes_.size() > 1;
  section.displays.insert(section.displays.end(), by_amount_.begin(), by_amount_.end());
}

}  // namespace pitlab::internal
