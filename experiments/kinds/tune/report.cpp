// Reports a tuning run: its trials, the recommended values and the validated gain. A trial is a
// pair of games that tries out one set of values.
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/activity.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// A coordinate beyond this is in the outer twentieth of its range.
constexpr double kEdgeCoordinate = 0.9;
// Trials are subsampled so that the design matrix stays within this many entries, a fit of 250 MB.
constexpr double kMaxFittedTerms = 8e6;

// Returns 1 if the optimum is at the top of the range, -1 at the bottom, and otherwise 0. The
// recommendation is shrunk towards the data, so it may stop short of a peak at the very end.
int edge_reached(const Response& response, double recommended) {
  constexpr double kNearEdge = 0.6;
  // The peak is the strongest point that the data support, if they support any.
  const auto peak =
      std::ranges::max_element(response.curve, {}, [](const Response::Sample& sample) {
        return std::pair(sample.support > 0.5, sample.elo.value);
      });
  const bool peaks_there =
      std::abs(peak->coordinate) > 0.999 && peak->coordinate * recommended > kNearEdge;
  if (!peaks_there && std::abs(recommended) <= kEdgeCoordinate) return 0;
  return recommended > 0 ? 1 : -1;
}

class TuneReporter final : public Reporter {
 public:
  explicit TuneReporter(const Context& context)
      : Reporter(context),
        plan_(config_),
        parameters_(plan_.parameters()),
        method_(method_of(config_)) {
    const double terms = QuadraticTerms::count(parameters_, method_ == TuningMethod::kModel) + 6;
    share_to_fit_ = kMaxFittedTerms / terms / static_cast<double>(plan_.trials());
    needs_ = config_.json().value("parameter_needs", Json::object());
    // A run of an earlier release did not store them.
    if (const Spec agent = config_.agents("agent")[0]->spec;
        needs_.empty() && known_options(registry_, run_.games()[0].get(), agent))
      needs_ = parameter_needs(registry_, run_.game(0), agent, parameters_);
    report_.declare("trials", trial_row(0, "", 0, plan_.middle_values()));
  }

  bool add(const GamePair& pair, std::size_t opening) override {
    if (pair.number() >= plan_.trials()) {
      validation_.add(pair, opening);
      return true;
    }
    const auto note = run_.store().note(pair.number());
    if (!note) throw Damage(run_.store().archive().path(), "a trial's values are missing");
    const std::vector<std::string> values = plan_.values_in(*note);
    report_.add("trials", trial_row(pair.number(), pair[0].players[1], pair.score(), values));
    const Point point = point_of(parameters_, values);
    if (rng_.uniform() < share_to_fit_) trials_to_fit_.push_back({point, pair.score()});
    if (method_ == TuningMethod::kGrid)
      add_pair(grid_.try_emplace(point).first->second, pair, opening);
    ++trials_;
    ++trials_by_points_[pair.half_points()];
    return true;
  }

  void conclude(bool complete) override {
    const auto note = trials_ == plan_.trials() ? run_.store().note(trials_) : std::nullopt;
    const std::vector<std::string> values = plan_.values_in(note.value_or(""));
    Json best;
    Json agent;
    if (note) {
      for (std::size_t i = 0; i < values.size(); ++i)
        best[parameters_[i].name] = value_as_json(parameters_[i], values[i]);
      agent = config_.json()["agent"];
      agent["name"] = TunePlan::kTunedLabel;
      agent.update(best);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (unmet_need(needs_, parameters_, values, i)) agent.erase(parameters_[i].name);
      }
      // The recommended values may also switch off options that the config fixed.
      if (const Spec spec = agent_config(agent).spec;
          known_options(registry_, run_.games()[0].get(), spec)) {
        for (const auto& setting : spec.settings) {
          if (registry_.why_inactive(run_.game(0), spec, setting.first)) agent.erase(setting.first);
        }
      }
      Json in_file = agent;
      refer_to_copies(config_, in_file);
      report_.file("tuned_agent.json").write(json_text(in_file) + '\n');
      report_.section("Tuning", Section::Order::kAnswer)
          .findings.push_back(
              {fmt::format("After {} games, the recommended agent is {} (see tuned_agent.json).",
                           2 * trials_, agent_config(agent).spec.text())});
    }
    validation_.report(run_, complete, "Tuning", "the untuned agent", report_);
    warn_of_sweeps();
    report_.add_json_field("best", best);
    report_.add_json_field("tuned_agent", agent);
    if (note) report_parameters(values);
  }

  [[nodiscard]] RatingOptions rating_options() const override {
    return validation_.rating_options();
  }

 private:
  [[nodiscard]] Json value_as_json(const Parameter& parameter, const std::string& value) const {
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

  // For a grid search, this writes grid.csv, and returns measured rather than fitted curves.
  std::vector<Response> response_curves(const Point& best) {
    std::vector<Response> found =
        fit_responses(parameters_, trials_to_fit_, best, method_ == TuningMethod::kModel);
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (needs_.contains(parameters_[i].name)) found[i] = response_where_active(i, best);
    }
    if (grid_.empty()) return found;
    for (Response& response : found) response.curve.clear();
    for (const auto& [point, results] : grid_) {
      report_.add("grid", with_values({{"games", results.games()},
                                       {"score", wilson_interval(results.agent_score())},
                                       {"elo", elo_of(results)}},
                                      values_at(parameters_, point)));
      for (std::size_t i = 0; i < parameters_.size(); ++i) {
        Point on_line = best;
        on_line[i] = point[i];
        if (on_line == point) found[i].curve.push_back({point[i], elo_of(results), 1});
      }
    }
    return found;
  }

  // Trials in which a parameter was switched off say nothing about it, and would only dilute it.
  [[nodiscard]] Response response_where_active(std::size_t index, const Point& best) const {
    constexpr std::size_t kMinTrials = 10;
    std::vector<Trial> active = trials_to_fit_;
    std::erase_if(active, [&](const Trial& trial) {
      return unmet_need(needs_, parameters_, values_at(parameters_, trial.point), index)
          .has_value();
    });
    if (active.size() < kMinTrials) return {{}, NAN};
    return fit_responses(parameters_, active, best, method_ == TuningMethod::kModel)[index];
  }

  void report_parameters(const std::vector<std::string>& best) {
    const Point point = point_of(parameters_, best);
    std::vector<Response> found = response_curves(point);
    report_.declare("response",
                    {{"parameter", ""}, {"value", ""}, {"elo", kNoInterval}, {"support", 0}});
    for (std::size_t i = 0; i < best.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      const auto need = unmet_need(needs_, parameters_, best, i);
      if (need) found[i].curve.clear();  // With the others at their best, it has no effect.
      for (const auto& sample : found[i].curve) {
        report_.add("response", {{"parameter", parameter.name},
                                 {"value", parameter.value_at(sample.coordinate)},
                                 {"elo", sample.elo},
                                 {"support", sample.support}});
      }
      const double p_value = found[i].p_value;
      const bool matters = p_value < 0.05;
      const int edge =
          parameter.is_list() || found[i].curve.empty() ? 0 : edge_reached(found[i], point[i]);
      report_.add("parameters", {{"parameter", parameter.name},
                                 {"best", best[i]},
                                 {"p_value", p_value},
                                 {"matters", matters},
                                 {"at_edge", edge != 0},
                                 {"active", !need}});
      if (need || std::isnan(p_value)) {
        report_.add_finding(
            "Tuning", need ? fmt::format("{} has no effect in the recommended agent: it needs {}.",
                                         parameter.name, *need)
                           : parameter.name + " was active in too few trials to be judged.");
      } else if (!matters) {
        report_.add_finding(
            "Tuning",
            fmt::format("{} makes no difference that these games can detect (p = {:.2f}).",
                        parameter.name, p_value));
      } else if (edge != 0 && can_widen(parameter, edge)) {
        report_.warnings.push_back(fmt::format(
            "{} looks best at the {} edge of its range, {} to {}; widen the range there.",
            parameter.name, edge > 0 ? "upper" : "lower", parameter.min, parameter.max));
      }
    }
  }

  // Whether the option takes values beyond this edge. If its limits are not known, as for an
  // external engine, or an agent or a rule that this program lacks, the answer is yes.
  [[nodiscard]] bool can_widen(const Parameter& parameter, int edge) const {
    Spec agent = config_.agents("agent")[0]->spec;
    agent.set(parameter.name, parameter.value_at(0));
    const auto& game = run_.games()[0];
    if (!known_options(registry_, game.get(), agent)) return true;
    const Option& option =
        *find_option(registry_.describe_agent(agent.name, game->name()), parameter.name).first;
    return option.kind == Option::Kind::kGroup ||
           (edge > 0 ? parameter.max < option.max : parameter.min > option.min);
  }

  // A sweep is a trial in which one side won both games.
  void warn_of_sweeps() {
    constexpr std::int64_t kMinTrials = 20;
    const bool won = trials_by_points_[4] > trials_by_points_[0];
    const auto sweeps = static_cast<std::int64_t>(trials_by_points_[won ? 4 : 0]);
    if (trials_ < kMinTrials || 4 * sweeps < 3 * trials_) return;
    report_.warnings.push_back(fmt::format(
        R"({} of {} trials were sweeps, so the opponent is too {} to learn from. Name {} ones in "opponents".)",
        sweeps, trials_, won ? "weak" : "strong", won ? "stronger" : "weaker"));
  }

  TunePlan plan_;
  const std::vector<Parameter>& parameters_;
  TuningMethod method_;
  Json needs_;
  std::int64_t trials_ = 0;
  PairCounts trials_by_points_{};  // By the trial agent's half points, from 0 to 4.
  double share_to_fit_;
  Rng rng_;
  std::vector<Trial> trials_to_fit_;
  std::map<Point, PairingResults> grid_;
  Validation validation_{{TunePlan::kTunedLabel, TunePlan::kUntunedLabel}};
};

}  // namespace

std::unique_ptr<Reporter> make_tune_reporter(const Reporter::Context& context) {
  return std::make_unique<TuneReporter>(context);
}

}  // namespace pitlab::internal
