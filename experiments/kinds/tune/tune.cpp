// The experiment "tune": its config keys and their checks.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/system/cores.hpp>
#include <pitlab/experiments/config/inactive_options.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/activity.hpp>
#include <pitlab/experiments/kinds/tune/all_parameters.hpp>
#include <pitlab/experiments/kinds/tune/plan.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxParameters = 100;

std::string tune_starter(const StarterGame& game) {
  const AnyGame& rules = game.rules();
  return fmt::format(
      R"({{
  // Which values of these options make the agent strongest? The best that are found then play
  // fresh games against the untuned agent, and only those games give the gain.
  "experiment": "tune",
  "game": {},  // Or a list, for one setting that suits them all.
  "agent": "mcts",{}
  // If a parameter changes the search's speed, give a time instead: {{"cpu_ms": 0.2}}.
  "budget": {{"iterations": {}}},
  // A parameter takes a range or a list of values. `pitlab list mcts` has all the options.
  "parameters": {{
    "exploration": {{"min": 0.01, "max": 5, "scale": "log"}},
    {}
  }},
  "max_games": 2000,  // To extend the tune, raise this number and run the config again.
  "validation_games": 1000,
  "openings": {{"random_plies": {}}},
  "seed": 1
}}
)",
      game.quoted(),
      game.preset()
          ? fmt::format(R"(  // Or start from a preset: "mcts:preset={}".)", *game.preset())
          : "",
      game.iterations_for(3000),
      rules.margin(rules.start()) ? R"("reward": {"values": ["win", "margin"]})"
                                  : R"("reuse": {"values": [false, true]})",
      game.random_plies());
}

constexpr const char* kParametersSchema = R"({"anyOf": [{"const": "all"},
 {"type": "object", "additionalProperties": {"anyOf": [
  {"type": "object", "required": ["min", "max"], "additionalProperties": false,
   "properties": {"min": {"type": "number"}, "max": {"type": "number"},
                  "scale": {"enum": ["linear", "log"]}, "integer": {"type": "boolean"}}},
  {"type": "object", "required": ["values"], "additionalProperties": false,
   "properties": {"values": {"type": "array", "minItems": 2}}}]}}]})";

Json read_value_list(const Option& option, const DocumentNode& list) {
  std::vector<DocumentNode> items = list.items(100, "values; for more, give a range");
  const auto is_null = [](const auto& item) { return item.kind() == DocumentNode::Kind::kNull; };
  // A null leaves unset a number that has no default.
  const bool has_null =
      option.default_value.empty() && option.min < option.max && std::erase_if(items, is_null) > 0;
  std::vector<Json> values = read_distinct_values(option, items);
  if (has_null) values.insert(values.begin(), nullptr);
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

// Says why no trial would switch a parameter on, or why a tuned network is of other rules.
std::optional<std::string> why_useless(const ConfigReader& reader, const std::string& name,
                                       const AgentChanges& changes) {
  for (const std::string& value : changes.values.at(name)) {
    AgentConfig trial = agent_config(reader.resolved["agent"]);
    trial.spec.set(name, value);
    if (auto reason = why_always_inactive(reader, trial, name, changes)) return reason;
    if (name != "network") continue;
    for (const auto& game : reader.games) {
      const Spec spec = trial.spec_in(game->text(), reader.name_of(*game));
      if (auto reason = reader.registry.why_network_unfit(*game, spec)) return reason;
    }
  }
  return {};
}

const Description& describe_tuned(const ConfigReader& reader, const AnyGame& game) {
  return reader.registry.describe_agent(agent_config(reader.resolved["agent"]).spec, game.name());
}

AgentChanges changes_in(const ConfigReader& reader) {
  return changes_by(parameters_of(reader.resolved), describe_tuned(reader, *reader.games[0]));
}

void read_parameter(const ConfigReader& reader, const DocumentNode& node, const AnyGame& game) {
  const Description& agent = describe_tuned(reader, game);
  const auto [option, name] = node.locate_errors([&] {
    reader.registry.check_offered(agent.name, game.name(), node.key());
    return find_option(agent, node.key());
  });
  node.allow_only({"min", "max", "scale", "integer", "values"});
  if (option->kind == Option::Kind::kList) node.fail(name + " is a list, and cannot be tuned");
  if (name == "class" && agent.name == Registry::kPythonAgent) node.fail("a class cannot be tuned");
  if (is_set_per_game(reader.resolved["agent"], name))
    node.fail("the agent's per_game sets this, so it cannot be tuned");
  const auto values = node.find("values");
  if (values && node.members().size() > 1) node.fail("give either values, or min and max");
  reader.resolved["parameters"][name] =
      values ? read_value_list(*option, *values) : read_range(*option, node);
}

void read_listed_parameters(const ConfigReader& reader, const DocumentNode& all) {
  if (all.members().empty() || all.members().size() > kMaxParameters)
    all.fail(fmt::format(
        R"(this must be "all", or an object with from 1 to {} of the agent's options as keys)",
        kMaxParameters));
  for (const DocumentNode& node : all.members()) {
    if (const auto values = node.find("values"))
      load_named_rules(reader.registry, reader.folder, reader.resolved["agent"]["type"], node.key(),
                       *values);
  }
  for (const DocumentNode& node : all.members()) {
    for (const auto& game : reader.games) read_parameter(reader, node, *game);
  }
  if (takes_network(describe_tuned(reader, *reader.games[0]))) resolve_tuned_networks(reader, all);
  const AgentChanges changes = changes_in(reader);
  for (const auto& [name, values] : changes.values) {
    if (const auto reason = why_useless(reader, name, changes))
      all.find(name).value_or(all).fail(*reason);
  }
}

void read_all_parameters(const ConfigReader& reader, const DocumentNode& node) {
  Json& parameters = reader.resolved["parameters"];
  parameters = all_parameters(reader, reader.resolved["agent"]);
  const AgentChanges changes = changes_in(reader);
  for (const auto& [name, values] : changes.values) {
    if (why_useless(reader, name, changes)) parameters.erase(name);
  }
  if (parameters.empty())
    node.fail("this agent declares no option that bears on strength; list the parameters");
}

void read_tune(ConfigReader& reader) {
  // The agent is read twice, since the parameters decide which of its options can have an effect.
  const DocumentNode agent_node = reader.root.require("agent", R"("mcts:iterations=1000")");
  reader.resolved["agent"] = reader.agent(agent_node, {.is_provisional = true});
  reader.objections.clear();
  reader.read_opponents();
  const DocumentNode node = reader.root.require(
      "parameters", R"({"exploration": {"min": 0.05, "max": 5, "scale": "log"}})");
  if (node.kind() == DocumentNode::Kind::kText && lower(trim(node.scalar())) == "all") {
    read_all_parameters(reader, node);
  } else {
    read_listed_parameters(reader, node);
  }
  reader.resolved["agent"] = reader.agent(agent_node, changes_in(reader));
  const auto needs_in = [&](const AnyGame& game) {
    return parameter_needs(reader.registry, game, reader.spec_in(game, reader.resolved["agent"]),
                           parameters_of(reader.resolved));
  };
  Json needs = needs_in(*reader.games[0]);
  for (const auto& game : std::span(reader.games).subspan(1))
    keep_shared_needs(needs, needs_in(*game));
  if (!needs.empty()) reader.resolved["parameter_needs"] = needs;
}

void check_model_memory(const ConfigReader& reader, const Config& config) {
  // The model holds each trial's two points, in a list that may have room for as many again.
  const auto parameters = static_cast<double>(config.json()["parameters"].size());
  const double gigabytes = config.real("max_games") / 2 * (16 * parameters + 200) / 1e9;
  if (1e9 * gigabytes > static_cast<double>(usable_memory())) {
    reader.node_for("max_games")
        .fail(fmt::format(
            R"(a model of so many games needs {:.0f} GB, more than this machine has; use "method": "spsa")",
            gigabytes));
  }
}

void check_tune(const ConfigReader& reader, const Config& config) {
  refuse_reserved_labels(reader, config, {TunePlan::kTunedLabel, TunePlan::kUntunedLabel});
  if (method_of(config) == TuningMethod::kModel) check_model_memory(reader, config);
  const auto rule_sets = static_cast<double>(config.games.size());
  const double min_games =
      2 * rule_sets * make_tuner(config, parameters_of(config.json()))->min_trials();
  if (config.real("validation_games") < 4 * rule_sets)
    reader.node_for("validation_games").fail("each rule set needs at least 4 of these");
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
       .starters = {{"tune", "jimafesosh:max_rounds=1", tune_starter}},
       .keys = {{method_option()},
                {Option::integer("grid_points", 5, 2, 1000,
                                 "how many values of each range the method grid tries")},
                ConfigForm::Key::games("max_games", 4000, 2, "games to tune with",
                                       /*may_increase=*/true),
                ConfigForm::Key::games("validation_games", 1000, 4,
                                       "further games that test the result", /*may_increase=*/true),
                {.option = reserved_openings, .may_change = true}},
       .parts =
           {{"agent", Holds::kAgent, "the agent to tune"},
            {.name = "opponents",
             .holds = Holds::kAgents,
             .help = "a list of agents for the trials and the validation to play; by default, the "
                     "agent itself",
             .required = false},
            {.name = "parameters",
             .holds = Holds::kOther,
             .help =
                 R"("all", or an object that gives each option to tune {"min": 0.1, "max": 2}, with "scale": "log" if wanted, or {"values": [...]})",
             .schema = kParametersSchema},
            {.name = "parameter_needs",
             .holds = Holds::kOther,
             .required = false,
             .schema = R"({"type": "object"})",
             .derived = true}},
       .rule_sets = ConfigForm::RuleSets::kFixed,
       .distinct_openings = true,
       .read = read_tune,
       .check = check_tune,
       .conflict = opening_split_conflict,
       .inherit_from_run = keep_opening_split},
      "Tuning",
      [](const auto& configs) { return std::make_shared<TunePlan>(configs); },
      make_tune_reporter,
      {"trials.csv", "response.csv", "parameters.csv", "interactions.csv", "per_game.csv",
       "grid.csv", "tuning.tex", "tuned_agent.json"}};
}

}  // namespace pitlab::internal
