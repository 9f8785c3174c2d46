#include <pitlab/experiments/json.hpp>
#include <pitlab/experiments/tune/report.hpp>
#include <pitlab/experiments/tune/response.hpp>
#include <pitlab/experiments/tune/surface.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// A coordinate beyond this is in the outer twentieth of its range.
constexpr double kEdgeCoordinate = 0.9;
// The responses are fitted to at most so many trials times terms, which take about 250 MB.
constexpr double kMostFittedTerms = 8e6;

// The recommendation is cautious, so the response may peak at an end that it stops short of.
bool reaches_edge(const Response& response, double recommended) {
  const auto peak = std::ranges::max_element(response.steps, {}, [](const Response::Step& step) {
    return std::pair(step.support > 0.5, step.elo.value);
  });
  return std::abs(recommended) > kEdgeCoordinate || std::abs(peak->coordinate) > 0.999;
}

Interval elo_of(const PairingResults& results) {
  return elo_interval(share_interval(results.agent_score()), static_cast<double>(results.games()));
}

class TuneReporter final : public Reporter {
 public:
  explicit TuneReporter(const Context& context)
      : Reporter(context),
        plan_(config_),
        parameters_(plan_.parameters()),
        method_(method_of(config_)) {
    const double terms = QuadraticTerms::count(parameters_, method_ == TuningMethod::kModel) + 6;
    share_fitted_ = kMostFittedTerms / terms / static_cast<double>(plan_.trials());
    report_.declare("trials", trial_row(0, "", 0, plan_.values_in("")));
  }

  bool add(const GamePair& pair, std::size_t opening) override {
    if (pair.number() >= plan_.trials()) {
      add_pair(validation_[pair[0].players[0] == TunePlan::kTunedLabel ? 0 : 1], pair, opening);
      return true;
    }
    const auto note = run_.store().note(pair.number());
    if (!note) throw Damage(run_.store().archive().path(), "a trial's values are missing");
    const std::vector<std::string> values = plan_.values_in(*note);
    report_.add("trials", trial_row(pair.number(), pair[0].players[1], pair.score(), values));
    const Point point = point_of(parameters_, values);
    if (sampler_.uniform() < share_fitted_) fitted_.push_back({point, pair.score()});
    if (method_ == TuningMethod::kGrid)
      add_pair(grid_.try_emplace(point).first->second, pair, opening);
    ++trials_;
    return true;
  }

  void conclude(bool complete) override {
    const auto note = trials_ == plan_.trials() ? run_.store().note(trials_) : std::nullopt;
    Json best;
    Json agent;
    if (note) {
      const std::vector<std::string> values = plan_.values_in(*note);
      for (std::size_t i = 0; i < values.size(); ++i)
        best[parameters_[i].name] = typed(parameters_[i], values[i]);
      agent = config_.json()["agent"];
      agent["name"] = TunePlan::kTunedLabel;
      agent.update(best);
      report_.file("tuned_agent.json").write(json_text(agent) + '\n');
      report_.find(
          "Tuning",
          fmt::format("After {} games, the recommended agent is {} (see tuned_agent.json).",
                      2 * trials_, plan_.agent_with(values)->spec.text()));
    }
    report_gain(complete);
    report_.fact("best", best);
    report_.fact("tuned_agent", agent);
    if (note) report_parameters(plan_.values_in(*note));
  }

  [[nodiscard]] std::optional<int> anchor() const override { return 1; }

 private:
  [[nodiscard]] Json typed(const Parameter& parameter, const std::string& value) const {
    if (!parameter.is_list()) return Json::parse(value);
    return config_.json()["parameters"][parameter.name]["values"]
                         [parameter.index_at(parameter.coordinate_of(value))];
  }

  [[nodiscard]] Row with_values(Row row, const std::vector<std::string>& values) const {
    for (std::size_t i = 0; i < parameters_.size(); ++i) row.add(parameters_[i].name, values.at(i));
    return row;
  }

  [[nodiscard]] Row trial_row(std::int64_t trial, std::string_view opponent, double score,
                              const std::vector<std::string>& values) const {
    return with_values({{"trial", trial}, {"opponent", opponent}, {"games", 2}, {"score", score}},
                       values);
  }

  // A grid has measured its responses, so they need no model.
  std::vector<Response> responses(const Point& best) {
    std::vector<Response> found =
        fit_responses(parameters_, fitted_, best, method_ == TuningMethod::kModel);
    if (grid_.empty()) return found;
    for (Response& response : found) response.steps.clear();
    for (const auto& [point, results] : grid_) {
      report_.add("grid", with_values({{"games", results.games()},
                                       {"score", share_interval(results.agent_score())},
                                       {"elo", elo_of(results)}},
                                      values_at(parameters_, point)));
      for (std::size_t i = 0; i < parameters_.size(); ++i) {
        Point on_line = best;
        on_line[i] = point[i];
        if (on_line == point) found[i].steps.push_back({point[i], elo_of(results), 1});
      }
    }
    return found;
  }

  void report_parameters(const std::vector<std::string>& best) {
    const Point point = point_of(parameters_, best);
    const std::vector<Response> found = responses(point);
    for (std::size_t i = 0; i < best.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      for (const auto& step : found[i].steps) {
        report_.add("response", {{"parameter", parameter.name},
                                 {"value", parameter.value_at(step.coordinate)},
                                 {"elo", step.elo},
                                 {"support", step.support}});
      }
      const double p_value = found[i].chance_of_no_effect;
      const bool matters = p_value < 0.05;
      const bool at_edge = !parameter.is_list() && reaches_edge(found[i], point[i]);
      report_.add("parameters", {{"parameter", parameter.name},
                                 {"best", best[i]},
                                 {"p_value", p_value},
                                 {"matters", matters},
                                 {"at_edge", at_edge}});
      if (!matters) {
        report_.find("Tuning",
                     fmt::format("{} makes no difference that these games can detect (p = {:.2f}).",
                                 parameter.name, p_value));
      } else if (at_edge) {
        report_.warnings.push_back(
            fmt::format("the best {} ({}) sits at the edge of its range, {} to {}; widen the range "
                        "if the option allows.",
                        parameter.name, best[i], parameter.min, parameter.max));
      }
    }
  }

  void report_gain(bool complete) {
    Interval gain = kNoInterval;
    // Looking at a validation before it ends would be one more way to get lucky.
    if (complete) {
      gain = plan_.has_named_opponents()
                 ? difference(elo_of(validation_[0]), elo_of(validation_[1]))
                 : elo_of(validation_[0]);
    }
    report_.facts({{"improved", gain.low > 0}, {"elo_gain", gain}});
    if (!complete) return;
    const char* verdict = gain.high < 0 ? "it is worse" : "no improvement is shown";
    report_.find(
        "Tuning",
        fmt::format("In {} fresh validation games it gains {} Elo on the untuned agent: {}.",
                    validation_[0].games() + validation_[1].games(), signed_text(gain),
                    gain.low > 0 ? "the improvement is real" : verdict));
  }

  TunePlan plan_;
  const std::vector<Parameter>& parameters_;
  TuningMethod method_;
  std::int64_t trials_ = 0;
  double share_fitted_;
  Rng sampler_;
  std::vector<Trial> fitted_;
  std::map<Point, PairingResults> grid_;
  std::array<PairingResults, 2> validation_{PairingResults(), PairingResults()};  // Tuned, untuned.
};

}  // namespace

std::unique_ptr<Reporter> make_tune_reporter(const Reporter::Context& context) {
  return std::make_unique<TuneReporter>(context);
}

}  // namespace pitlab::internal
