#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>
#include <pitlab/experiments/runner/executor.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// Where the untuned agent's values lie outside a range or are unset, the middle stands in.
Point untuned_point(const Options& options, const std::vector<Parameter>& parameters) {
  Point point;
  for (const Parameter& parameter : parameters) {
    const std::string value = options.has(parameter.name) ? options.text(parameter.name) : "";
    const auto number = parse_number(value);
    const bool inside = parameter.is_list() ? std::ranges::count(parameter.values, value) > 0
                                            : number >= parameter.min && number <= parameter.max;
    point.push_back(inside ? parameter.coordinate_of(value) : 0);
  }
  return point;
}

}  // namespace

Option method_option() {
  return Option::choice("method", {"model", "spsa", "grid"}, "how to search");
}

TuningMethod method_of(const Config& config) {
  const auto names = method_option().choices;
  return static_cast<TuningMethod>(std::ranges::find(names, config.text("method")) - names.begin());
}

std::vector<Parameter> parameters_of(const Json& config) {
  std::vector<Parameter> parameters;
  for (const auto& [name, json] : config.at("parameters").items()) {
    std::vector<std::string> values;
    for (const Json& value : json.value("values", Json::array()))
      values.push_back(setting_text(value));
    parameters.push_back({name, values, json.value("min", 0.0), json.value("max", 0.0),
                          json.value("scale", "") == "log", json.value("integer", false)});
  }
  return parameters;
}

std::int64_t validation_openings(const Config& config) {
  if (config.has("validation_openings")) return config.integer("validation_openings");
  return std::min(config.opening_line_count() / 2, config.pairs("validation_games"));
}

std::unique_ptr<Tuner> make_tuner(const Config& config, Point origin) {
  const std::vector<Parameter> parameters = parameters_of(config.json());
  origin.resize(parameters.size());
  const std::uint64_t seed = combine(config.seed, "tuner");
  if (method_of(config) == TuningMethod::kSpsa)
    return make_spsa_tuner(parameters, origin, config.pairs("max_games"), seed);
  if (method_of(config) == TuningMethod::kGrid)
    return make_grid_tuner(parameters, static_cast<int>(config.integer("grid_points")));
  return make_model_tuner(parameters, seed);
}

TunePlan::TunePlan(const Config& config)
    : config_(config),
      parameters_(parameters_of(config.json())),
      untuned_(std::make_shared<const AgentConfig>(
          AgentConfig{kUntunedLabel, config.agents("agent").at(0)->spec})),
      opponents_(config.has("opponents") ? config.agents("opponents") : std::vector{untuned_}),
      trials_per_opening_(make_tuner(config)->trials_per_opening()),
      trials_(config.pairs("max_games") / trials_per_opening_ * trials_per_opening_),
      trial_openings_(config.opening_line_count() - validation_openings(config)) {}

std::vector<AgentPointer> TunePlan::rated_agents(Store& store) const {
  std::vector<AgentPointer> agents = config_.agents("opponents");
  // Without validation games the recommendation is not needed, and damage may have lost its note.
  const bool validating = store.game_count() > 2 * trials_;
  const auto note = validating ? store.note(trials_) : std::nullopt;
  agents.insert(agents.begin(), {agent_with(values_in(note.value_or(""))), untuned_});
  return agents;
}

std::vector<std::string> TunePlan::values_in(const std::string& note) const {
  if (note.empty()) return middle_values();
  const auto lines = split(note, '\n');
  return {lines.begin(), lines.end()};
}

AgentPointer TunePlan::agent_with(const std::vector<std::string>& values,
                                  std::optional<std::int64_t> trial) const {
  AgentConfig agent{trial ? fmt::format("trial-{}", *trial) : kTunedLabel, untuned_->spec,
                    /*short_lived=*/trial.has_value()};
  for (std::size_t i = 0; i < parameters_.size(); ++i)
    agent.spec.set(parameters_[i].name, values.at(i));
  return std::make_shared<const AgentConfig>(std::move(agent));
}

// Only an external engine can check its own options, whose names have a dot. So it is started with
// each listed value, the ends of each range, and an inner value of each range of real numbers.
std::vector<AgentPointer> TunePlan::agents_to_check() const {
  std::vector<std::vector<std::string>> probes{middle_values()};
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    const Parameter& parameter = parameters_[i];
    if (parameter.name.find('.') == std::string::npos) continue;
    std::vector<std::string> values = parameter.values;
    if (!parameter.is_list()) values = {number_text(parameter.min), number_text(parameter.max)};
    if (!parameter.is_list() && !parameter.integer)
      values.push_back(
          number_text(parameter.min + std::min(0.5, (parameter.max - parameter.min) / 2)));
    probes.resize(std::max(probes.size(), values.size()), middle_values());
    for (std::size_t probe = 0; probe < values.size(); ++probe) probes[probe][i] = values[probe];
  }
  std::vector<AgentPointer> agents = config_.agents("opponents");
  agents.insert(agents.begin(), config_.agents("agent")[0]);
  for (const auto& values : probes) agents.push_back(agent_with(values));
  return agents;
}

Pairing TunePlan::pairing(std::int64_t pair, const std::string& note) const {
  // A tune has only rule set 0. The pairs of a group share an opening and an opponent.
  if (pair < trials_) {
    const std::int64_t group = pair / trials_per_opening_;
    return {0, trial_openings_ > 0 ? group % trial_openings_ : group,
            agent_with(values_in(note), pair), opponents_[group % opponents_.size()]};
  }
  pair -= trials_;
  // Against named opponents the gain is a difference, so the untuned agent plays every other pair.
  const bool both_play = config_.has("opponents");
  const std::int64_t group = both_play ? pair / 2 : pair;
  std::int64_t opening = trials_ + group;
  if (const std::int64_t lines = config_.opening_line_count(); lines > 0) {
    // Adding a multiple of the list's length gives the same opening with a fresh seed.
    const std::int64_t reserved = lines - trial_openings_;
    opening = trial_openings_ + group % reserved + group / reserved * lines;
  }
  return {0, opening, both_play && pair % 2 == 1 ? untuned_ : agent_with(values_in(note)),
          opponents_[group % opponents_.size()]};
}

// A trial's values are stored before its games. A resumed run uses the stored values rather than
// new proposals, so it stays consistent even on a machine that rounds differently.
void TunePlan::play(Executor& executor) const {
  const Experiment& experiment = executor.experiment();
  const Options options =
      experiment.registry.agent_options(experiment.games[0]->name(), untuned_->spec);
  const auto tuner = make_tuner(config_, untuned_point(options, parameters_));
  StoreWriter& writer = executor.writer();
  std::int64_t stored_notes = writer.first_gap(Series::kNotes, 0).first;
  // Games beyond the last note can only exist if damage has lost their values.
  if (stored_notes <= trials_) writer.discard_games_from(2 * stored_notes);
  const auto store_points = [&](std::span<const Point> points) {
    Batch notes{stored_notes, stored_notes};
    for (const Point& point : points)
      notes.add_new(fmt::to_string(fmt::join(values_at(parameters_, point), "\n")));
    writer.add(Series::kNotes, notes);
    stored_notes = notes.end;
  };
  for (std::int64_t done = 0; done < trials_;) {
    const std::int64_t end = std::min(trials_, done + tuner->batch_size());
    if (stored_notes < end) {
      const std::vector<Point> points = tuner->propose(end - done);
      store_points(std::span(points).subspan(stored_notes - done));
    }
    executor.play(2 * done, 2 * end, [&](const GamePair& pair) {
      tuner->add({point_of(parameters_, values_in(writer.store().note(pair.number()).value())),
                  pair.score()});
      return true;
    });
    done = end;
  }
  if (stored_notes == trials_) store_points(std::array{tuner->recommend()});
  executor.play(2 * trials_, games());
}

}  // namespace pitlab::internal
