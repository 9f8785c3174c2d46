// Reports a tuning run: its trials, the recommended values and the validated gain. A trial is a
// pair of games that tries out one set of values.
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/activity.hpp>
#include <pitlab/experiments/kinds/tune/parameter_report.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// The trials of a very long tune are sampled, so that those to fit hold about this many numbers.
constexpr double kMaxFittedNumbers = 1e7;

class TuneReporter final : public Reporter {
 public:
  explicit TuneReporter(const Context& context)
      : Reporter(context),
        plan_(run_.configs()),
        parameters_(plan_.parameters()),
        method_(method_of(config_)),
        share_to_fit_(kMaxFittedNumbers / static_cast<double>(2 * parameters_.size() + 20) /
                      static_cast<double>(plan_.trial_count())) {
    // A run of an earlier release did not store the needs.
    if (const Spec agent = config_.agents("agent")[0]->spec;
        !config_.has("parameter_needs") && config_.games.size() == 1 &&
        !config_.json()["agent"].contains(kPerGameKey) &&
        known_options(registry_, run_.games()[0].get(), agent))
      attach_needs(parameter_needs(registry_, run_.game(0), agent, parameters_), parameters_);
    report_.declare("trials", trial_row(0, "", {}, plan_.values_in("")));
  }

  bool add(const GamePair& pair, std::size_t opening) override {
    if (pair.number() >= plan_.trials()) validation_.add(pair, opening);
    const auto number = plan_.trial_number(pair.number());
    if (!number) return true;
    const auto note = run_.store().note(*plan_.note_of(pair.number()));
    if (!note) throw Damage(run_.store().archive().path(), "a trial's values are missing");
    const Trial trial = plan_.trial_of(pair, *note);
    report_.add("trials", trial_row(*number, pair[0].players[1], trial, plan_.values_in(*note)));
    if (rng_.uniform() < share_to_fit_) trials_to_fit_.push_back(trial);
    // Each rule set numbers its own openings.
    if (method_ == TuningMethod::kGrid)
      add_pair(grid_.try_emplace(trial.point).first->second, pair,
               opening * config_.games.size() + trial.rule_set);
    ++trials_;
    if (trial.rival.empty()) ++trials_by_points_[pair.half_points()];
    return true;
  }

  void conclude(bool complete) override {
    const auto note = trials_ == plan_.trial_count()
                          ? run_.store().note(*plan_.note_of(plan_.trials()))
                          : std::nullopt;
    const Point point = point_of(parameters_, plan_.values_in(note.value_or("")));
    const Json best = note ? active_values(point) : Json();
    const Json agent = note ? report_agent(best) : Json();
    if (!note) report_best_so_far();
    if (const auto gain =
            validation_.report(complete, "The tuned agent", "the untuned agent", report_))
      report_.add_finding("Tuning", *gain);
    if (complete) validation_.note_extension("Tuning", report_);
    if (complete && plan_.was_extended())
      report_.add_finding("Tuning", "The tune was extended, and only its last validation counts.");
    warn_of_sweeps();
    report_.add_json_field("best", best);
    report_.add_json_field("tuned_agent", agent);
    if (!note) return;
    const TuneResult result{config_, parameters_, trials_to_fit_, point, report_grid()};
    if (config_.games.size() > 1) {
      std::vector<Interval> gains(config_.games.size(), kNoInterval);
      for (std::size_t i = 0; complete && i < gains.size(); ++i) gains[i] = validation_.gain_in(i);
      report_per_game(result, gains, report_);
    }
    report_parameters(result, std::bind_front(&TuneReporter::can_widen, this), report_);
  }

  [[nodiscard]] RatingOptions rating_options() const override {
    return validation_.rating_options();
  }

 private:
  // The point's values, with their JSON types, less those that are inactive or unset.
  [[nodiscard]] Json active_values(const Point& point) const {
    const std::vector<const Need*> unmet = unmet_needs(parameters_, point);
    Json values = Json::object();
    for (std::size_t i = 0; i < point.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      const Json value =
          parameter.is_list()
              ? config_.json()["parameters"][parameter.name]["values"][parameter.index_at(point[i])]
              : Json::parse(parameter.value_at(point[i]));
      if (unmet[i] == nullptr && !value.is_null()) values[parameter.name] = value;
    }
    return values;
  }

  // While the trials go on, the model's optimum shows where the tune is heading.
  void report_best_so_far() {
    Section& section = report_.section("Tuning", Section::Order::kAnswer);
    const auto model = make_model_tuner(parameters_, /*seed=*/0);
    if (static_cast<double>(trials_to_fit_.size()) < model->min_trials()) {
      section.findings.push_back({"Too few trials have been played to favour any values yet."});
      return;
    }
    for (const Trial& trial : trials_to_fit_) model->add(trial);
    const Json values = active_values(model->recommend());
    Table table;
    for (const auto& [name, value] : values.items())
      table.push_back({{"parameter", name}, {"best so far", setting_text(value)}});
    section.findings.push_back(
        {fmt::format("After {} of the tune's {} games, these values look best. They have not been "
                     "validated, and may change.",
                     2 * trials_, 2 * plan_.trial_count())});
    if (!table.empty()) section.tables.push_back({table});
  }

  // Writes tuned_agent.json, and returns the agent.
  Json report_agent(const Json& best) {
    Json agent = config_.json()["agent"];
    agent["name"] = TunePlan::kTunedLabel;
    agent.erase(kPerBudgetKey);
    for (const Parameter& parameter : parameters_) {
      if (!best.contains(parameter.name)) agent.erase(parameter.name);
    }
    agent.update(best);
    // The recommended values may also switch off options that the config fixed.
    const AgentConfig whole = agent_config(agent);
    for (const auto& setting : whole.spec.settings) {
      bool is_inactive = true;
      for (std::size_t i = 0; is_inactive && i < config_.games.size(); ++i) {
        const Spec spec = config_.spec_of(whole, i);
        is_inactive = known_options(registry_, run_.games()[i].get(), spec) &&
                      registry_.why_inactive(run_.game(i), spec, setting.first);
      }
      if (is_inactive) agent.erase(setting.first);
    }
    Json in_file = agent;
    refer_to_copies(config_, in_file);
    report_.file("tuned_agent.json").write(json_text(in_file) + '\n');
    const std::string text = agent_config(agent).spec.text();
    constexpr std::size_t kLongestAgent = 150;
    report_.section("Tuning", Section::Order::kAnswer)
        .findings.push_back(
            {fmt::format("After {} games, the best agent found is {}.", 2 * trials_,
                         text.size() > kLongestAgent ? "in tuned_agent.json"
                                                     : text + " (see tuned_agent.json)")});
    return agent;
  }

  // `prefix` goes before each parameter's name. Missing values leave empty cells.
  [[nodiscard]] Row value_columns(std::span<const std::string> values,
                                  const std::string& prefix = "") const {
    Row row;
    for (std::size_t i = 0; i < parameters_.size(); ++i)
      row.add(prefix + parameters_[i].name, i < values.size() ? values[i] : "");
    return row;
  }

  [[nodiscard]] Row trial_row(std::int64_t number, std::string_view opponent, const Trial& trial,
                              const std::vector<std::string>& values) const {
    const bool has_rivals = method_ == TuningMethod::kModel && !config_.has("opponents");
    return {{"trial", number},
            {"opponent", opponent},
            {"games", 2},
            {"score", trial.score},
            value_columns(values),
            config_.games.size() > 1 ? game_columns(config_, trial.rule_set) : Row(),
            has_rivals ? value_columns(std::span(values).subspan(parameters_.size()), "rival.")
                       : Row()};
  }

  // Writes grid.csv, and returns each point's Elo.
  std::map<Point, Interval> report_grid() {
    std::map<Point, Interval> elos;
    for (const auto& [point, results] : grid_) {
      elos[point] = elo_of(results);
      report_.add("grid", {{"games", results.games()},
                           {"score", wilson_interval(results.agent_score())},
                           {"elo", elos[point]},
                           value_columns(values_at(parameters_, point))});
    }
    return elos;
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
  std::vector<Parameter> parameters_;
  TuningMethod method_;
  std::int64_t trials_ = 0;
  PairCounts trials_by_points_{};  // By the trial agent's half points, from 0 to 4.
  double share_to_fit_;
  Rng rng_;
  std::vector<Trial> trials_to_fit_;
  std::map<Point, PairingResults> grid_;
  Validation validation_{run_, {TunePlan::kTunedLabel, TunePlan::kUntunedLabel}};
};

}  // namespace

std::unique_ptr<Reporter> make_tune_reporter(const Reporter::Context& context) {
  return std::make_unique<TuneReporter>(context);
}

}  // namespace pitlab::internal
