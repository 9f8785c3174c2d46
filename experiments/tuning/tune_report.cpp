#include <pitlab/experiments/tuning/tune_report.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// A coordinate beyond this is in the outer twentieth of its range.
constexpr double kEdgeCoordinate = 0.9;

// The recommendation is cautious, so the response may peak at an end that it stops short of.
bool reaches_edge(const Response& response, double recommended) {
  const auto height = [](const Response::Step& step) {
    return std::pair(step.support > 0.5, step.elo.value);
  };
  const auto peak =
      std::max_element(response.steps.begin(), response.steps.end(),
                       [&](const auto& a, const auto& b) { return height(a) < height(b); });
  return std::abs(recommended) > kEdgeCoordinate || std::abs(peak->coordinate) > 0.999;
}

Interval elo_of(const PairingResults& results) {
  return elo_interval(share_interval(results.agent_score()), static_cast<double>(results.games()));
}

}  // namespace

TuneReport::TuneReport(const Config& config, std::vector<std::vector<std::string>> values)
    : config_(config),
      plan_(config),
      values_(std::move(values)),
      trial_table_{{"trial", "opponent", "games", "score"}} {
  for (const Parameter& parameter : config.parameters)
    trial_table_.columns.push_back(parameter.name);
}

void TuneReport::add(const StoredRun::Pair& pair, std::size_t opening) {
  const std::int64_t trial = pair[0].id / 2;
  if (trial >= plan_.trials()) {
    validation_[pair[0].players[0] == TunePlan::kTunedLabel ? 0 : 1].add(
        opening, {pair[0].half_points, pair[1].half_points},
        {pair[0].fingerprint(), pair[1].fingerprint()});
    return;
  }
  const double score = PairResult(pair[0].result(), pair[1].result()).score();
  trials_.push_back({point_of(config_.parameters, values_.at(trial)), score});
  trial_table_.add(trial, pair[0].players[1], 2, score, values_[trial]);
  if (config_.settings.text("method") != "grid") return;
  // From one position, each pair is a sample.
  Sample& sample =
      grid_[trials_.back().point]
           [config_.opening_lines.empty() && config_.random_plies == 0 ? trial : opening];
  sample.total += 2 * score;
  sample.count += 2;
}

// A grid has measured its responses, so they need no model.
std::vector<Response> TuneReport::responses(const Point& best, Report& report) const {
  const auto& parameters = config_.parameters;
  std::vector<Response> found =
      fit_responses(parameters, trials_, best, config_.settings.text("method") == "model");
  if (grid_.empty()) return found;
  Table& table = report.table("grid", "games score± elo±");
  for (Response& response : found) response.steps.clear();
  for (const Parameter& parameter : parameters) table.columns.push_back(parameter.name);
  for (const auto& [point, by_opening] : grid_) {
    std::vector<Sample> samples;
    double games = 0;
    for (const auto& entry : by_opening) games += samples.emplace_back(entry.second).count;
    const Interval score = share_interval(Estimate::of(samples));
    table.add(std::llround(games), score, elo_interval(score, games), values_at(parameters, point));
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      Point on_line = best;
      on_line[i] = point[i];
      if (on_line == point) found[i].steps.push_back({point[i], elo_interval(score, games), 1});
    }
  }
  return found;
}

void TuneReport::report_parameters(const std::vector<std::string>& best, Report& report) const {
  const Point point = point_of(config_.parameters, best);
  const std::vector<Response> found = responses(point, report);
  Table& table = report.table("response", "parameter value elo± support");
  Table& verdicts = report.table("parameters", "parameter best p_value matters at_edge");
  for (std::size_t i = 0; i < best.size(); ++i) {
    const Parameter& parameter = config_.parameters[i];
    for (const auto& step : found[i].steps)
      table.add(parameter.name, parameter.value_at(step.coordinate), step.elo, step.support);
    const bool matters = found[i].chance_of_no_effect < 0.05;
    const bool at_edge = !parameter.is_list() && reaches_edge(found[i], point[i]);
    verdicts.add(parameter.name, best[i], found[i].chance_of_no_effect, matters, at_edge);
    report.best.emplace_back(parameter.name, best[i]);
    if (!matters) {
      report.section("Tuning").findings.push_back(
          fmt::format("{} makes no difference that these games can detect (p = {:.2f}).",
                      parameter.name, found[i].chance_of_no_effect));
    } else if (at_edge) {
      report.warnings.push_back(fmt::format(
          "the best {} ({}) sits at the edge of its range, {} to {}; widen the range if the "
          "option allows.",
          parameter.name, best[i], parameter.min, parameter.max));
    }
  }
}

void TuneReport::report_gain(bool complete, Report& report) const {
  std::optional<Interval> gain;
  // Looking at a validation before it ends would be one more way to get lucky.
  if (complete)
    gain = plan_.has_named_opponents() ? difference(elo_of(validation_[0]), elo_of(validation_[1]))
                                       : elo_of(validation_[0]);
  const bool improved = gain && gain->low > 0;
  report.fact("improved", improved);
  report.fact("elo_gain", gain ? Cell(gain->value) : Cell());
  report.fact("elo_gain_low", gain ? Cell(gain->low) : Cell());
  report.fact("elo_gain_high", gain ? Cell(gain->high) : Cell());
  if (!gain) return;
  const char* verdict = gain->high < 0 ? "it is worse" : "no improvement is shown";
  report.section("Tuning").findings.push_back(
      fmt::format("In {} fresh validation games it gains {} Elo on the untuned agent: {}.",
                  validation_[0].games() + validation_[1].games(), signed_text(*gain),
                  improved ? "the improvement is real" : verdict));
}

void TuneReport::finish(bool complete, Report& report) {
  const bool recommended =
      std::ssize(values_) > plan_.trials() && std::ssize(trials_) == plan_.trials();
  if (recommended) {
    report.tuned_agent = plan_.agent_with(TunePlan::kTunedLabel, values_.back())->spec;
    report.section("Tuning").findings.push_back(
        fmt::format("After {} games, the recommended agent is {} (see tuned_agent.json).",
                    2 * trials_.size(), report.tuned_agent->text()));
  }
  report_gain(complete, report);
  if (recommended) report_parameters(values_.back(), report);
  report.tables.emplace("trials", std::move(trial_table_));
}

}  // namespace pitlab::internal
