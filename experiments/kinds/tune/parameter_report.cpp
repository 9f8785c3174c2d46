#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/kinds/tune/effects.hpp>
#include <pitlab/experiments/kinds/tune/parameter_report.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

constexpr const char* kParametersTitle =
    "Parameters, by the Elo between their best and worst values";

// A point of the curve of strength against one parameter.
struct Response {
  double coordinate;
  Interval elo;    // The lead over the opponents.
  double support;  // How densely the later trials lie here, from 0 to 1.
};

std::vector<Response> measured_responses(const TuneResult& tune, std::size_t index) {
  std::vector<Response> curve;
  for (const auto& [point, elo] : tune.grid) {
    Point on_line = tune.best;
    on_line[index] = point[index];
    if (on_line == point) curve.push_back({point[index], elo, 1});
  }
  return curve;
}

std::vector<Response> fitted_responses(const Surface& surface, const Eigen::VectorXd& opponents,
                                       const Point& best, std::size_t index,
                                       const std::vector<double>& levels) {
  const std::vector<Eigen::VectorXd> terms = surface.along(best, index, levels);
  std::vector<Response> curve;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const double z = (levels[i] - surface.terms().centre(index)) / surface.terms().spread(index);
    // The trials thin out beyond one and a half standard deviations.
    const double beyond =
        surface.parameters()[index].is_list() ? 0 : std::max(std::abs(z) - 1.5, 0.0);
    curve.push_back(
        {levels[i], elo_lead(surface, terms[i] - opponents), std::exp(-beyond * beyond)});
  }
  return curve;
}

// Returns 1 if the optimum is at the top of the range, -1 at the bottom, and otherwise 0. The
// recommendation is shrunk towards the data, so it may stop short of a peak at the very end.
int edge_reached(const std::vector<Response>& curve, double recommended) {
  constexpr double kNearEdge = 0.6;
  constexpr double kAtEdge = 0.9;
  // The peak is the strongest point that the data support, if they support any.
  const Response& peak = *std::ranges::max_element(curve, {}, [](const Response& response) {
    return std::pair(response.support > 0.1, response.elo.value);
  });
  const bool peaks_there =
      std::abs(peak.coordinate) > 0.999 && peak.coordinate * recommended > kNearEdge;
  if (!peaks_there && std::abs(recommended) <= kAtEdge) return 0;
  return recommended > 0 ? 1 : -1;
}

std::string importance_text(const Interval& elo) {
  if (elo.high < kEloLimit) return decimal_text(elo, 0);
  return fmt::format("{:.0f} ({:.0f} or more)", elo.value, elo.low);
}

std::string change_text(const std::vector<Parameter>& parameters,
                        const Interaction::Change& change) {
  const Parameter& parameter = parameters[change.parameter];
  return fmt::format("{} from {} to {}", parameter.name, parameter.value_at(change.from),
                     parameter.value_at(change.to));
}

void report_interactions(const Surface& surface, const Point& best, Report& report) {
  const std::vector<Parameter>& parameters = surface.parameters();
  const std::vector<Interaction> all = interactions_of(surface, best);
  for (const auto& [changes, elo] : all) {
    Row row;
    for (const auto& [change, prefix] : {std::pair(changes[0], ""), {changes[1], "other_"}}) {
      const Parameter& parameter = parameters[change.parameter];
      row = {row,
             {prefix + std::string("parameter"), parameter.name},
             {prefix + std::string("from"), parameter.value_at(change.from)},
             {prefix + std::string("to"), parameter.value_at(change.to)}};
    }
    report.add("interactions", {row, {"elo", elo}});
  }
  if (all.empty()) return;
  const auto is_shown = [](const Interaction& one) { return one.elo.low > 0 || one.elo.high < 0; };
  const auto shown = std::ranges::find_if(all, is_shown);
  const auto& [changes, elo] = shown != all.end() ? *shown : all[0];
  report.section(kParametersTitle)
      .findings.push_back({fmt::format("The strongest interaction{}: changing {} alters by {} Elo "
                                       "the gain from changing {}.",
                                       shown != all.end() ? "" : " may be chance",
                                       change_text(parameters, changes[0]), signed_text(elo),
                                       change_text(parameters, changes[1])),
                           /*detail=*/shown == all.end()});
}

// Each value at the point, or nothing for a parameter that is inactive there.
std::vector<std::optional<std::string>> active_values(const std::vector<Parameter>& parameters,
                                                      const Point& point) {
  const std::vector<const Need*> unmet = unmet_needs(parameters, point);
  std::vector<std::optional<std::string>> values(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (unmet[i] == nullptr) values[i] = parameters[i].value_at(point[i]);
  }
  return values;
}

}  // namespace

void report_parameters(const TuneResult& tune, const CanWiden& can_widen, Report& report) {
  const Surface surface(tune.parameters, tune.trials,
                        {.favours_recent = tune.grid.empty(), .for_effects = true});
  const Eigen::VectorXd opponents = surface.opponents_in(tune.trials);
  const Levels levels = levels_of(tune.parameters, /*points=*/41);
  const std::vector<const Need*> unmet = unmet_needs(tune.parameters, tune.best);
  const auto best = active_values(tune.parameters, tune.best);
  std::vector<std::pair<Importance, std::size_t>> ranked;
  ranked.reserve(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i)
    ranked.emplace_back(importance_of(surface, tune.best, i, levels[i]), i);
  std::ranges::stable_sort(ranked, std::greater(), [&](const auto& one) {
    return std::pair(best[one.second].has_value(), one.first.elo.value);
  });

  report.declare("response",
                 {{"parameter", ""}, {"value", ""}, {"elo", kNoInterval}, {"support", 0}});
  const bool any_matters = std::ranges::any_of(
      ranked, [&](const auto& one) { return best[one.second] && one.first.p_value < 0.05; });
  Table table;
  std::vector<Finding> remarks;
  for (const auto& [importance, i] : ranked) {
    const Parameter& parameter = tune.parameters[i];
    std::vector<Response> curve;
    if (best[i])
      curve = tune.grid.empty() ? fitted_responses(surface, opponents, tune.best, i, levels[i])
                                : measured_responses(tune, i);
    for (const auto& [coordinate, elo, support] : curve) {
      report.add("response", {{"parameter", parameter.name},
                              {"value", parameter.value_at(coordinate)},
                              {"elo", elo},
                              {"support", support}});
    }
    const bool matters = importance.p_value < 0.05;
    const int edge = parameter.is_list() || curve.empty() ? 0 : edge_reached(curve, tune.best[i]);
    report.add("parameters", {{"parameter", parameter.name},
                              {"best", best[i]},
                              {"p_value", importance.p_value},
                              {"matters", matters},
                              {"at_edge", edge != 0},
                              {"active", best[i].has_value()},
                              {"importance", importance.elo}});
    if (!best[i]) {
      remarks.push_back({fmt::format("{} has no effect in the tuned agent: it needs {}.",
                                     parameter.name, unmet[i]->text)});
      continue;
    }
    table.push_back({{"parameter", parameter.name},
                     {"best", *best[i]},
                     {"Elo, worst value to best", importance_text(importance.elo)}});
    if (!matters && any_matters) {
      remarks.push_back(
          {fmt::format("These games do not show that {} matters by itself (p = {:.2f}).",
                       parameter.name, importance.p_value)});
    } else if (matters && edge != 0 && can_widen(parameter, edge)) {
      report.warnings.push_back(
          fmt::format("{} looks best at the {} edge of its range, {} to {}; widen the range there.",
                      parameter.name, edge > 0 ? "upper" : "lower", parameter.min, parameter.max));
    }
  }
  Section& section = report.section(kParametersTitle, Section::Order::kOverview);
  section.tables.push_back({table, /*caption=*/"", /*tex_file=*/"tuning"});
  if (const auto& [importance, i] = ranked[0]; table.size() > 1 && importance.p_value < 0.05)
    section.findings.push_back({tune.parameters[i].name + " seems to matter most."});
  if (!any_matters)
    section.findings.push_back(
        {"These games do not single out a parameter that matters. More games may."});
  report_interactions(surface, tune.best, report);
  // A few remarks are worth a terminal's lines, but many would crowd out the rest.
  for (Finding& remark : remarks) remark.detail = remarks.size() > 3;
  section.findings.insert(section.findings.end(), remarks.begin(), remarks.end());
}

void report_per_game(const TuneResult& tune, const std::vector<Interval>& gains, Report& report) {
  std::vector<std::pair<Point, Interval>> own(gains.size());
  parallel_for(gains.size(), [&](std::size_t i, int /*thread*/) {
    own[i] =
        own_best(tune.parameters, tune.trials,
                 {.favours_recent = tune.grid.empty(), .rule_set = static_cast<std::uint32_t>(i)},
                 tune.best);
  });
  const auto common = active_values(tune.parameters, tune.best);
  Section& section = report.section("Each game's own best", Section::Order::kAnswer);
  Table table;
  std::size_t costliest = 0;
  for (std::size_t i = 0; i < gains.size(); ++i) {
    const auto& [best, cost] = own[i];
    if (cost.value > own[costliest].second.value) costliest = i;
    Row row{game_columns(tune.config, i), {"elo_gain", gains[i]}, {"cost", cost}};
    std::vector<std::string> changes;
    for (std::size_t at = 0; const auto& value : active_values(tune.parameters, best)) {
      row.add(tune.parameters[at].name, value);
      if (value && value != common[at]) changes.push_back(tune.parameters[at].name + '=' + *value);
      ++at;
    }
    report.add("per_game", row);
    table.push_back({{"rule set", tune.config.title(i)},
                     {"the common setting gains", signed_text(gains[i])},
                     {"its own would add", cost.value > 0 ? signed_text(cost) : "-"}});
    if (gains[i].high < 0) {
      report.warnings.push_back(
          fmt::format("in {}, the common setting looks worse than the untuned agent: {} Elo.",
                      tune.config.title(i), signed_text(gains[i])));
    }
    if (!changes.empty())
      section.findings.push_back({fmt::format("By the model, the best setting for {} alone has {}.",
                                              tune.config.title(i), fmt::join(changes, ", "))});
  }
  const Interval& most = own[costliest].second;
  section.findings.insert(
      section.findings.begin(),
      {most.value > 0
           ? fmt::format("By the model, the common setting costs most in {}: {} Elo{}.",
                         tune.config.title(costliest), signed_text(most),
                         most.low > 0 ? "" : ", which may be nothing")
           : "The model finds no better setting than the common one for any of these games."});
  section.tables.push_back({table, /*caption=*/"", /*tex_file=*/"tuning"});
}

}  // namespace pitlab::internal
