// The experiment "tune": its config keys and their checks.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/system/cores.hpp>
#include <pitlab/experiments/config/inactive_options.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/activity.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxParameters = 100;
constexpr double kMaxModelTerms = 250;

constexpr const char* kTuneStarter = R"({
  // Looks for better settings, then tests them on fresh games against the untuned agent.
  "experiment": "tune",
  "game": "jimafesosh:max_rounds=1",
  "agent": "mcts:iterations=200",
  "parameters": {
    "exploration": {"min": 0.05, "max": 5, "scale": "log"},
    "reward": {"values": ["win", "margin"]}
  },
  "method": "model",  // Or "spsa" for many parameters, or "grid" for a figure.
  "max_games": 2000,
  "validation_games": 1000,
  "seed": 1
}
)";

constexpr const char* kParametersSchema = R"({"type": "object", "additionalProperties": {"anyOf": [
  {"type": "object", "required": ["min", "max"], "additionalProperties": false,
   "properties": {"min": {"type": "number"}, "max": {"type": "number"},
                  "scale": {"enum": ["linear", "log"]}, "integer": {"type": "boolean"}}},
  {"type": "object", "required": ["values"], "additionalProperties": false,
   "properties": {"values": {"type": "array", "minItems": 2}}}]}})";

Json read_value_list(const Option& option, const DocumentNode& list) {
  const auto values =
      read_distinct_values(option, list.items(100, "values; for more, give a range"));
  if (values.size() < 2) list.fail("there must be at least two values to choose between");
  return {{"values", values}};
}

Json read_range(const Option& option, const DocumentNode& node) {
  // An external engine's options are not declared, so the config must say which are integers.
  const bool undeclared = option.kind == Option::Kind::kGroup;
  if (!undeclared && option.kind != Option::Kind::kInteger && option.kind != Option::Kind::kReal)
    node.fail(
        fmt::format(R"({} is {}, so it needs {{"values": [...]}})", option.name, option.range()));
  const bool integer = option.kind == Option::Kind::kInteger ||
                       node.member_or_default(Option::boolean("integer", false, "")) == "true";
  Option bound = undeclared ? Option::real(node.key(), 0, -1e15, 1e15, "") : option;
  if (integer) bound.kind = Option::Kind::kInteger;
  const double min = parse_number(node.require("min", "0.1").scalar(bound)).value();
  const double max = parse_number(node.require("max", "2").scalar(bound)).value();
  const std::string scale = node.member_or_default(Option::choice("scale", {"linear", "log"}, ""));
  if (min >= max) node.fail("min must be less than max");
  if (scale == "log" && min <= 0) node.fail("a log scale needs a min above 0");
  return {{"min", min}, {"max", max}, {"scale", scale}, {"integer", integer}};
}

void resolve_tuned_networks(const ConfigReader& reader, const DocumentNode& parameters) {
  const auto node = parameters.find("network");
  if (!node) return;
  for (Json& value : reader.resolved["parameters"]["network"]["values"])
    value = node->locate_errors([&] { return resolve_network(reader, reader.folder, value); });
}

// Refuses a parameter that no trial would switch on, and a tuned network of other rules.
void check_parameters_act(const ConfigReader& reader, const DocumentNode& parameters,
                          const AgentChanges& changes) {
  for (const auto& [name, values] : changes.values) {
    const DocumentNode node = parameters.find(name).value_or(parameters);
    for (const std::string& value : values) {
      Spec trial = agent_config(reader.resolved["agent"]).spec;
      trial.set(name, value);
      auto reason = why_always_inactive(reader, trial, name, changes);
      if (!reason && name == "network")
        reason = reader.registry.why_network_unfit(*reader.games[0], trial);
      if (reason) node.fail(*reason);
    }
  }
}

void read_tune(ConfigReader& reader) {
  // The agent is read twice, since the parameters decide which of its options can have an effect.
  const DocumentNode agent_node = reader.root.require("agent", R"("mcts:iterations=1000")");
  reader.resolved["agent"] = reader.agent(agent_node, {});
  reader.objections.clear();
  reader.read_opponents();
  const DocumentNode all = reader.root.require(
      "parameters", R"({"exploration": {"min": 0.05, "max": 5, "scale": "log"}})");
  if (all.members().empty() || all.members().size() > kMaxParameters)
    all.fail(fmt::format("this must be an object with from 1 to {} of the agent's options as keys",
                         kMaxParameters));
  for (const DocumentNode& node : all.members()) {
    if (const auto values = node.find("values"))
      load_named_rules(reader.registry, reader.folder, reader.resolved["agent"]["type"], node.key(),
                       *values);
  }
  const Description& agent = reader.registry.describe_agent(
      agent_config(reader.resolved["agent"]).spec, reader.games[0]->name());
  for (const DocumentNode& node : all.members()) {
    const auto [option, name] = node.locate_errors([&] { return find_option(agent, node.key()); });
    node.allow_only({"min", "max", "scale", "integer", "values"});
    if (option->kind == Option::Kind::kList) node.fail(name + " is a list, and cannot be tuned");
    if (name == "class" && agent.name == Registry::kPythonAgent)
      node.fail("a class cannot be tuned");
    const auto values = node.find("values");
    if (values && node.members().size() > 1) node.fail("give either values, or min and max");
    reader.resolved["parameters"][name] =
        values ? read_value_list(*option, *values) : read_range(*option, node);
  }
  if (takes_network(agent)) resolve_tuned_networks(reader, all);
  const std::vector<Parameter> parameters = parameters_of(reader.resolved);
  const AgentChanges changes = changes_by(parameters, agent);
  reader.resolved["agent"] = reader.agent(agent_node, changes);
  check_parameters_act(reader, all, changes);
  const Json needs = parameter_needs(reader.registry, *reader.games[0],
                                     agent_config(reader.resolved["agent"]).spec, parameters);
  if (!needs.empty()) reader.resolved["parameter_needs"] = needs;
}

void check_model(const ConfigReader& reader, const Config& config) {
  const double terms = QuadraticTerms::count(parameters_of(config.json()), /*interactions=*/true);
  if (terms > kMaxModelTerms)
    reader.node_for("parameters")
        .fail(R"(there are too many for a quadratic model; use "method": "spsa")");
  // A fit holds about four copies of every trial's terms.
  const double gigabytes = config.real("max_games") / 2 * (32 * terms + 200) / 1e9;
  if (1e9 * gigabytes > static_cast<double>(usable_memory())) {
    reader.node_for("max_games")
        .fail(fmt::format(
            R"(a model of so many games needs {:.0f} GB, more than this machine has; use "method": "spsa")",
            gigabytes));
  }
}

void check_tune(const ConfigReader& reader, const Config& config) {
  refuse_reserved_labels(reader, config, {TunePlan::kTunedLabel, TunePlan::kUntunedLabel});
  if (method_of(config) == TuningMethod::kModel) check_model(reader, config);
  const double min_games = 2 * make_tuner(config)->min_trials();
  if (config.real("max_games") < min_games) {
    reader.root.fail(
        fmt::format("max_games: {} games are too few to learn anything; the method {} needs at "
                    "least {} for these parameters",
                    config.integer("max_games"), config.text("method"), number_text(min_games)));
  }
  if (config.opening_line_count() == 1)
    reader.node_for("openings")
        .fail("a tune needs at least two, so that validation has fresh ones");
  if (config.has("validation_openings") &&
      validation_openings(config) >= config.opening_line_count())
    reader.node_for("validation_openings")
        .fail("this needs a file or list of openings with more lines than that");
}

// Fixes the stored run's split of listed openings between trials and validation. Otherwise, raising
// validation_games would give the validation openings that the trials have seen.
Config keep_opening_split(const Config& stored, const Config& wanted) {
  const std::int64_t kept = validation_openings(stored);
  if (kept <= 0 || wanted.has("validation_openings") || kept == validation_openings(wanted))
    return wanted;
  return wanted.with_key("validation_openings", kept);
}

std::optional<std::string> opening_split_conflict(const Config& stored, const Config& wanted) {
  if (!wanted.has("validation_openings") ||
      validation_openings(stored) == validation_openings(wanted))
    return {};
  return fmt::format("validation_openings: the run has {}, the config has {}",
                     validation_openings(stored), validation_openings(wanted));
}

}  // namespace

Kind tune_kind() {
  using Holds = ConfigForm::Part::Holds;
  const Option reserved_openings = without_default(Option::integer(
      "validation_openings", 1, 1, 1e9,
      "the last lines of a file of openings, kept for validation; by default up to half"));
  return {
      {.name = "tune",
       .summary = "Finds good values for an agent's options, then tests them on fresh games.",
       .starter = kTuneStarter,
       .keys = {{method_option()},
                {Option::integer("grid_points", 5, 2, 1000, "values of each range, in a grid")},
                ConfigForm::Key::games("max_games", 4000, 2, "games to tune with"),
                ConfigForm::Key::games("validation_games", 1000, 4,
                                       "further games that test the result", /*may_increase=*/true),
                {.option = reserved_openings, .may_change = true}},
       .parts = {{"agent", Holds::kAgent},
                 {.name = "opponents", .holds = Holds::kAgents, .required = false},
                 {.name = "parameters", .holds = Holds::kOther, .schema = kParametersSchema},
                 {.name = "parameter_needs",
                  .holds = Holds::kOther,
                  .required = false,
                  .schema = R"({"type": "object"})",
                  .derived = true}},
       .distinct_openings = true,
       .read = read_tune,
       .check = check_tune,
       .conflict = opening_split_conflict,
       .inherit_from_run = keep_opening_split},
      "Tuning",
      [](const auto& configs) { return std::make_shared<TunePlan>(configs.back()); },
      make_tune_reporter,
      {"trials.csv", "response.csv", "parameters.csv", "grid.csv", "tuned_agent.json"}};
}

}  // namespace pitlab::internal
