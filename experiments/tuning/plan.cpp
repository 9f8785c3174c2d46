#include <pitlab/core/errors.hpp>
#include <pitlab/core/text.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/tuning/plan.hpp>
#include <pitlab/experiments/tuning/surface.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr double kMostModelTerms = 250;

// Where the untuned agent's values lie outside a range or are unset, the middle stands in.
Point untuned_point(const Options& options, const std::vector<Parameter>& parameters) {
  Point point;
  for (const Parameter& parameter : parameters) {
    const std::string value = options.has(parameter.name) ? options.text(parameter.name) : "";
    const auto number = parse_number(value);
    const bool inside = parameter.is_list() ? std::count(parameter.values.begin(),
                                                         parameter.values.end(), value) > 0
                                            : number >= parameter.min && number <= parameter.max;
    point.push_back(inside ? parameter.coordinate_of(value) : 0);
  }
  return point;
}

}  // namespace

TunePlan::TunePlan(const Config& config)
    : config_(config),
      untuned_(
          std::make_shared<const AgentConfig>(AgentConfig{kUntunedLabel, config.agents[0].spec})),
      trials_(config.pairs("max_games")) {
  for (std::size_t i = 1; i < config.agents.size(); ++i) {
    const std::string& label = config.agents[i].label;
    if (label == kTunedLabel || label == kUntunedLabel) {
      throw InputError("opponents: the name " + quote(label) +
                       " is kept for the agent being tuned");
    }
    opponents_.push_back(std::make_shared<const AgentConfig>(config.agents[i]));
  }
  if (opponents_.empty()) opponents_.push_back(untuned_);

  const std::string& method = config.settings.text("method");
  if (method == "model" && QuadraticTerms::count(config.parameters, true) > kMostModelTerms) {
    throw InputError(
        R"(parameters: there are too many for a quadratic model; use "method": "spsa")");
  }
  const auto tuner = make_tuner(Point(config.parameters.size()));
  if (static_cast<double>(trials_) < tuner->least_trials()) {
    throw InputError(fmt::format(
        "max_games: {} games are too few to learn anything; the method {} needs at least {} for "
        "these parameters",
        2 * trials_, method, number_text(2 * tuner->least_trials())));
  }
  trials_per_opening_ = tuner->trials_per_opening();
  trials_ -= trials_ % trials_per_opening_;

  const std::int64_t lines = std::ssize(config.opening_lines);
  if (lines == 1)
    throw InputError("openings: a tune needs at least two, so that validation has fresh ones");
  tuning_lines_ = lines - std::min(lines / 2, config.pairs("validation_games"));
}

std::unique_ptr<Tuner> TunePlan::make_tuner(const Point& origin) const {
  const std::string& method = config_.settings.text("method");
  const std::uint64_t seed = combine(config_.seed(), "tuner");
  if (method == "spsa") return make_spsa_tuner(config_.parameters, origin, trials_, seed);
  if (method == "grid")
    return make_grid_tuner(config_.parameters,
                           static_cast<int>(config_.settings.integer("grid_points")));
  return make_model_tuner(config_.parameters, seed);
}

std::vector<std::string> TunePlan::validation_labels() const {
  std::vector<std::string> labels{kTunedLabel, kUntunedLabel};
  for (std::size_t i = 1; i < config_.agents.size(); ++i) labels.push_back(config_.agents[i].label);
  return labels;
}

TunePlan::AgentPointer TunePlan::agent_with(std::string label,
                                            const std::vector<std::string>& values) const {
  AgentConfig agent{std::move(label), untuned_->spec};
  agent.one_off = agent.label != kTunedLabel;
  for (std::size_t i = 0; i < values.size(); ++i)
    agent.spec.set(config_.parameters[i].name, values[i]);
  return std::make_shared<const AgentConfig>(std::move(agent));
}

TunePlan::AgentPointer TunePlan::sample_agent() const {
  return agent_with(kTunedLabel, values_at(config_.parameters, Point(config_.parameters.size())));
}

std::int64_t TunePlan::opening_of_trial(std::int64_t trial) const {
  const std::int64_t index = trial / trials_per_opening_;
  return tuning_lines_ > 0 ? index % tuning_lines_ : index;
}

Job TunePlan::trial_job(const AnyGame& game, std::int64_t id, const AgentPointer& agent) const {
  const std::int64_t trial = id / 2;
  return make_job(config_, game, id, opening_of_trial(trial), agent,
                  opponents_[trial / trials_per_opening_ % opponents_.size()]);
}

Job TunePlan::validation_job(const AnyGame& game, std::int64_t id,
                             const AgentPointer& tuned) const {
  const std::int64_t pair = id / 2 - trials_;
  const std::int64_t turn = has_named_opponents() ? pair / 2 : pair;
  std::int64_t opening = trials_ + turn;
  if (const std::int64_t lines = std::ssize(config_.opening_lines); lines > 0) {
    // Whole multiples of the file's length change the seed, and not the line.
    const std::int64_t kept = lines - tuning_lines_;
    opening = tuning_lines_ + turn % kept + turn / kept * lines;
  }
  const bool untuned_plays = has_named_opponents() && pair % 2 == 1;
  return make_job(config_, game, id, opening, untuned_plays ? untuned_ : tuned,
                  opponents_[turn % opponents_.size()]);
}

// Values are stored before their games, and a resumed run uses those rather than its own. So it
// stays whole even on a machine that rounds differently.
void play_tune(const Registry& registry, const Config& config, const AnyGame& game, Store& store,
               Workforce& workforce) {
  const TunePlan plan(config);
  const auto& parameters = config.parameters;
  const auto tuner = plan.make_tuner(
      untuned_point(registry.agent_options(game.name(), config.agents[0].spec), parameters));
  Executor executor(store, workforce, "tune", plan.games());
  auto values = store.trial_values();
  const auto keep = [&](const Point& point) {
    values.push_back(values_at(parameters, point));
    store.add_trial(std::ssize(values) - 1, values.back());
  };

  std::vector<Trial> trials;
  while (std::ssize(trials) < plan.trials()) {
    const std::int64_t done = std::ssize(trials);
    const std::int64_t end = std::min(plan.trials(), done + tuner->batch_size(done));
    if (std::ssize(values) < end) {
      store.commit();  // Fitting may take a while.
      const auto points = tuner->propose(trials, end - done);
      std::for_each(points.begin() + (std::ssize(values) - done), points.end(), keep);
    }
    executor.play(
        2 * done, 2 * end,
        [&](std::int64_t id) {
          return plan.trial_job(game, id,
                                plan.agent_with(fmt::format("trial-{}", id / 2), values[id / 2]));
        },
        [&](const PairResult& pair) {
          trials.push_back({point_of(parameters, values[trials.size()]), pair.score()});
          return true;
        });
  }
  store.commit();
  if (std::ssize(values) == plan.trials()) keep(tuner->recommend(trials));
  const auto tuned = plan.agent_with(TunePlan::kTunedLabel, values.back());
  executor.play(
      2 * plan.trials(), plan.games(),
      [&](std::int64_t id) { return plan.validation_job(game, id, tuned); },
      [](const PairResult& /*pair*/) { return true; });
}

}  // namespace pitlab::internal
