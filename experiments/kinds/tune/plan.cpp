#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/activity.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>
#include <pitlab/experiments/runner/executor.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {

Option method_option() {
  return Option::choice("method", {"model", "spsa", "grid"},
                        "how to choose the values that the trials play");
}

TuningMethod method_of(const Config& config) {
  const auto names = method_option().choices;
  return static_cast<TuningMethod>(std::ranges::find(names, config.text("method")) - names.begin());
}

std::vector<Parameter> parameters_of(const Json& config) {
  std::vector<Parameter> parameters;
  for (const auto& [name, json] : config.at("parameters").items()) {
    Parameter parameter{name,
                        {},
                        json.value("min", 0.0),
                        json.value("max", 0.0),
                        json.value("scale", "") == "log",
                        json.value("integer", false)};
    for (const Json& value : json.value("values", Json::array())) {
      parameter.values.push_back(value.is_null() ? "none" : setting_text(value));
      parameter.may_be_unset = parameter.may_be_unset || value.is_null();
    }
    parameters.push_back(parameter);
  }
  attach_needs(config.value("parameter_needs", Json::object()), parameters);
  return parameters;
}

std::int64_t validation_openings(const Config& config) {
  if (config.has("validation_openings")) return config.integer("validation_openings");
  return std::min(config.opening_line_count() / 2, config.pairs("validation_games"));
}

std::unique_ptr<Tuner> make_tuner(const Config& config, const std::vector<Parameter>& parameters,
                                  std::int64_t trials) {
  const std::uint64_t seed = combine(config.seed, "tuner");
  if (method_of(config) == TuningMethod::kSpsa) return make_spsa_tuner(parameters, trials, seed);
  if (method_of(config) == TuningMethod::kGrid)
    return make_grid_tuner(parameters, static_cast<int>(config.integer("grid_points")));
  return make_model_tuner(parameters, seed);
}

TunePlan::TunePlan(const std::vector<Config>& configs)
    : config_(configs.back()),
      parameters_(parameters_of(config_.json())),
      trials_per_opening_(make_tuner(config_, parameters_)->trials_per_opening()),
      trial_openings_(config_.opening_line_count() - validation_openings(config_)) {
  AgentConfig untuned = *config_.agents("agent").at(0);
  untuned.label = kUntunedLabel;
  untuned_ = std::make_shared<const AgentConfig>(untuned);
  opponents_ = config_.has("opponents") ? config_.agents("opponents") : std::vector{untuned_};
  // Where several trials share an opening, each rule set has as many such groups.
  const std::int64_t cycle =
      trials_per_opening_ > 1 ? trials_per_opening_ * std::ssize(config_.games) : 1;
  for (const Config& config : configs) {
    const Leg last = legs_.empty() ? Leg{.first_note = -1} : legs_.back();
    const std::int64_t added = config.pairs("max_games") / cycle * cycle - last.end_trial();
    if (added > 0 || legs_.empty())
      legs_.push_back(
          {last.end_pair(), last.end_trial(), last.first_note + last.trials + 1, added});
    legs_.back().validation_pairs = config.pairs("validation_games");
  }
}

const TunePlan::Leg& TunePlan::leg_of(std::int64_t pair) const {
  return *std::prev(std::ranges::upper_bound(legs_, pair, {}, &Leg::first_pair));
}

TunePlan::Turn TunePlan::turn_of(std::int64_t group) const {
  const auto [turn, rule_set] = std::div(group, std::ssize(config_.games));
  return {static_cast<std::size_t>(rule_set), turn % opponents_.size(), turn};
}

std::optional<std::int64_t> TunePlan::note_of(std::int64_t pair) const {
  const Leg& leg = leg_of(pair);
  return leg.first_note + std::min(pair - leg.first_pair, leg.trials);
}

std::optional<std::int64_t> TunePlan::trial_number(std::int64_t pair) const {
  const Leg& leg = leg_of(pair);
  if (pair >= leg.validation_pair()) return {};
  return leg.first_trial + pair - leg.first_pair;
}

Trial TunePlan::trial_of(const GamePair& pair, const std::string& note) const {
  const std::vector<std::string> values = values_in(note);
  const Turn turn = turn_of(trial_number(pair.number()).value() / trials_per_opening_);
  Trial trial{
      .point = point_of(parameters_, values),
      .score = pair.score(),
      .opponent = static_cast<std::uint32_t>(turn.opponent * config_.games.size() + turn.rule_set),
      .rule_set = static_cast<std::uint32_t>(turn.rule_set)};
  if (values.size() > parameters_.size())
    trial.rival = point_of(parameters_, std::span(values).last(parameters_.size()));
  return trial;
}

std::vector<AgentPointer> TunePlan::rated_agents(Store& store) const {
  std::vector<AgentPointer> agents = config_.agents("opponents");
  // Without validation games the recommendation is not needed, and damage may have lost its note.
  const bool validating = store.game_count() > 2 * trials();
  const auto note = validating ? store.note(*note_of(trials())) : std::nullopt;
  agents.insert(agents.begin(), {agent_with(values_in(note.value_or("")), kTunedLabel), untuned_});
  return agents;
}

std::vector<std::string> TunePlan::values_in(const std::string& note) const {
  if (note.empty()) return values_at(parameters_, Point(parameters_.size()));
  const auto lines = split(note, '\n');
  return {lines.begin(), lines.end()};
}

AgentPointer TunePlan::agent_with(std::span<const std::string> values, std::string label,
                                  bool short_lived) const {
  AgentConfig agent = *untuned_;
  agent.label = std::move(label);
  agent.short_lived = short_lived;
  const std::vector<const Need*> unmet = unmet_needs(parameters_, point_of(parameters_, values));
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    const std::string& name = parameters_[i].name;
    if (unmet[i] == nullptr && !parameters_[i].is_unset(values[i])) {
      agent.spec.set(name, values[i]);
    } else {
      std::erase_if(agent.spec.settings,
                    [&](const auto& setting) { return setting.first == name; });
    }
  }
  return std::make_shared<const AgentConfig>(std::move(agent));
}

// Only an external engine can check its own options, whose names have a dot. So it is started with
// each listed value, the ends of each range, and an inner value of each range of real numbers.
std::vector<AgentPointer> TunePlan::agents_to_check() const {
  std::vector<std::vector<std::string>> probes{values_in("")};
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    const Parameter& parameter = parameters_[i];
    if (parameter.name.find('.') == std::string::npos) continue;
    std::vector<std::string> values = parameter.values;
    if (!parameter.is_list()) values = {number_text(parameter.min), number_text(parameter.max)};
    if (!parameter.is_list() && !parameter.integer)
      values.push_back(
          number_text(parameter.min + std::min(0.5, (parameter.max - parameter.min) / 2)));
    probes.resize(std::max(probes.size(), values.size()), values_in(""));
    for (std::size_t probe = 0; probe < values.size(); ++probe) probes[probe][i] = values[probe];
  }
  std::vector<AgentPointer> agents = config_.agents("opponents");
  agents.insert(agents.begin(), config_.agents("agent")[0]);
  for (const auto& values : probes) agents.push_back(agent_with(values, kTunedLabel));
  return agents;
}

Pairing TunePlan::pairing(std::int64_t pair, const std::string& note) const {
  const std::vector<std::string> values = values_in(note);
  if (const auto trial = trial_number(pair)) {
    const auto [rule_set, opponent, opening] = turn_of(*trial / trials_per_opening_);
    const bool has_rival = values.size() > parameters_.size();
    return {rule_set, trial_openings_ > 0 ? opening % trial_openings_ : opening,
            agent_with(values, fmt::format("trial-{}", *trial), /*short_lived=*/true),
            has_rival ? agent_with(std::span(values).last(parameters_.size()), kRivalLabel,
                                   /*short_lived=*/true)
                      : opponents_[opponent]};
  }
  const Leg& leg = leg_of(pair);
  const std::int64_t index = pair - leg.validation_pair();
  // Against named opponents the gain is a difference, so the untuned agent plays every other pair.
  const bool both_play = config_.has("opponents");
  auto [rule_set, opponent, opening] = turn_of(both_play ? index / 2 : index);
  if (const std::int64_t lines = config_.opening_line_count(); lines > 0) {
    // Adding a multiple of the list's length gives the same opening with a fresh seed.
    const std::int64_t reserved = lines - trial_openings_;
    opening = trial_openings_ + opening % reserved + (opening / reserved + leg.first_pair) * lines;
  } else {
    opening += leg.validation_pair();
  }
  return {rule_set, opening,
          both_play && index % 2 == 1 ? untuned_ : agent_with(values, kTunedLabel),
          opponents_[opponent]};
}

// A trial's values are stored before its games. A resumed run uses the stored values rather than
// new proposals, so it stays consistent even on a machine that rounds differently.
void TunePlan::play_trials(Executor& executor, const Leg& leg, Tuner& tuner) const {
  StoreWriter& writer = executor.writer();
  // How many of this leg's notes are stored. Games beyond those have lost their values to damage.
  std::int64_t stored = writer.first_gap(Series::kNotes, 0).first - leg.first_note;
  if (stored <= leg.trials) writer.discard_games_from(2 * (leg.first_pair + stored));
  const auto store_points = [&](std::span<const Point> points, std::int64_t per_note) {
    Batch notes{leg.first_note + stored, leg.first_note + stored};
    for (; !points.empty(); points = points.subspan(per_note)) {
      std::string note;
      for (const Point& point : points.first(per_note))
        note += fmt::format("\n{}", fmt::join(values_at(parameters_, point), "\n"));
      notes.add_note(note.substr(1));
    }
    writer.add(Series::kNotes, notes);
    stored = notes.end - leg.first_note;
  };
  // Two candidates that play each other tell twice as much, and neither can outgrow the other.
  const std::int64_t per_trial = tuner.takes_rivals() && !config_.has("opponents") ? 2 : 1;
  for (std::int64_t done = 0; done < leg.trials;) {
    const std::int64_t end = std::min(leg.trials, done + tuner.batch_size());
    if (stored < end) {
      const std::vector<Point> points = tuner.propose(per_trial * (end - done));
      store_points(std::span(points).subspan(per_trial * (stored - done)), per_trial);
    }
    executor.play(2 * (leg.first_pair + done), 2 * (leg.first_pair + end),
                  [&](const GamePair& pair) {
                    tuner.add(trial_of(pair, writer.store().note(*note_of(pair.number())).value()));
                    return true;
                  });
    done = end;
  }
  if (stored == leg.trials) store_points(std::array{tuner.recommend()}, /*per_note=*/1);
}

// The tuner is given random results. Its later batches grow in proportion to the trials, and so
// does the cost of proposing them.
double TunePlan::fitting_seconds(const Experiment& /*experiment*/) const {
  constexpr std::int64_t kSampleTrials = 1000;
  constexpr double kFitsToReport = 4;
  const auto tuner = make_tuner(config_, parameters_, trial_count());
  const std::int64_t per_trial = tuner->takes_rivals() && !config_.has("opponents") ? 2 : 1;
  const std::int64_t trials = std::min(trial_count(), kSampleTrials);
  const std::vector<Point> points = tuner->propose(per_trial * trials);
  Rng rng;
  double fits = 0;
  for (std::int64_t done = 0; done < trials; ++fits) {
    for (const std::int64_t end = std::min(trials, done + tuner->batch_size()); done < end; ++done)
      tuner->add({.point = points[done],
                  .score = rng.below(5) / 4.0,
                  .rival = per_trial == 2 ? points[trials + done] : Point()});
  }
  const auto batch = static_cast<double>(tuner->batch_size());
  const Stopwatch watch;
  static_cast<void>(tuner->recommend());
  const double growth = static_cast<double>(trial_count()) / static_cast<double>(trials);
  return watch.seconds() *
         (fits / 2 + static_cast<double>(trial_count() - trials) / batch + kFitsToReport * growth);
}

void TunePlan::play(Executor& executor) const {
  const Experiment& experiment = executor.experiment();
  const Options options =
      experiment.registry.agent_options(experiment.games[0]->name(), config_.spec_of(*untuned_, 0));
  std::vector<Parameter> parameters = parameters_;
  for (Parameter& parameter : parameters)
    parameter.untuned =
        parameter.find(options.has(parameter.name) ? options.text(parameter.name) : "none");
  auto tuner = make_tuner(config_, parameters, legs_[0].trials);
  for (const Leg& leg : legs_) {
    if (leg.first_trial > 0) tuner->extend(leg.trials);
    play_trials(executor, leg, *tuner);
    executor.play(2 * leg.validation_pair(), 2 * leg.end_pair());
  }
}

}  // namespace pitlab::internal
