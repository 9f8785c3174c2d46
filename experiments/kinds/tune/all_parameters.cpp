#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/tune/all_parameters.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

// The root mean square of each feature's change in one ply of random play.
std::vector<double> feature_steps(const AnyGame& game) {
  constexpr int kPlies = 5000;
  std::vector<double> steps(game.feature_list().size());
  Rng rng;
  AnyState state = game.start();
  for (int ply = 0; ply < kPlies; ++ply) {
    const std::vector<int> before = game.features(state);
    game.play(state, game.random_move(state, rng));
    if (game.mover(state) == Mover::kNobody) {
      state = game.start();
      continue;
    }
    const std::vector<int> after = game.features(state);
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i] += std::pow(after[i] - before[i], 2);
  }
  for (double& step : steps) step = std::sqrt(step / kPlies);
  return steps;
}

// A weight's range follows from its feature's scale. At either end, the change of weight moves the
// evaluation from ply to ply 2.5 times as much as the first feature does with a weight of 1.
std::map<std::string, Option::Tuning> weight_ranges(const AnyGame& game) {
  std::map<std::string, Option::Tuning> ranges;
  const std::span<const Feature> features = game.feature_list();
  if (features.empty()) return ranges;
  const std::vector<double> steps = feature_steps(game);
  for (std::size_t i = 0; i < features.size(); ++i) {
    const double reach = std::min(2.5 * (steps[0] > 0 ? steps[0] : 1) / steps[i], 50.0);
    const auto end = [&](double sign) {
      return std::clamp(
          parse_number(fmt::format("{:.2g}", features[i].default_weight + sign * reach)).value(),
          -100.0, 100.0);
    };
    ranges[weight_option(features[i])] = {
        .wanted = steps[i] > 0 && end(-1) < end(1), .min = end(-1), .max = end(1)};
  }
  return ranges;
}

// Leaves out the values that would only repeat another.
Json value_list(const ConfigReader& reader, const Json& agent, const Option& option) {
  std::vector<std::string> texts = option.tuning.values;
  if (texts.empty()) texts = option.choices;
  if (option.kind == Option::Kind::kBoolean) texts = {"false", "true"};
  std::erase(texts, "auto");
  Json values = Json::array();
  for (const std::string& text : texts) {
    if (text == "none" && option.kind != Option::Kind::kChoice) {
      values.push_back(nullptr);
      continue;
    }
    const auto is_honoured = [&](const auto& game) {
      Spec spec = reader.spec_in(*game, agent);
      spec.set(option.name, text);
      return reader.registry.options_in_effect(*game, spec).text(option.name) == text;
    };
    if (std::ranges::any_of(reader.games, is_honoured)) values.push_back(typed_value(option, text));
  }
  return values.size() < 2 ? Json() : Json{{"values", values}};
}

Json range_of(const ConfigReader& reader, const Option& option) {
  constexpr double kWidestRange = 1e6;
  Option::Tuning range = option.tuning;
  if (range.min == range.max)
    range = {.min = option.min,
             .max = option.max,
             .log = option.min > 0 && option.max >= 100 * option.min};
  if (!range.log && range.max - range.min >= kWidestRange) {
    reader.warn(option.name + " declares no range narrow enough to tune, and is left out.");
    return {};
  }
  if (range.min >= range.max) return {};
  return {{"min", range.min},
          {"max", range.max},
          {"scale", range.log ? "log" : "linear"},
          {"integer", option.kind == Option::Kind::kInteger}};
}

}  // namespace

bool is_set_per_game(const Json& agent, const std::string& option) {
  const Json per_game = agent.value(kPerGameKey, Json::object());
  return std::any_of(per_game.begin(), per_game.end(),
                     [&](const Json& options) { return options.contains(option); });
}

Json all_parameters(const ConfigReader& reader, const Json& agent) {
  const AnyGame& first = *reader.games[0];
  const Spec spec = agent_config(agent).spec;
  const std::map<std::string, Option::Tuning> weights = weight_ranges(first);
  Json parameters = Json::object();
  for (Option option : reader.registry.describe_agent(spec, first.name()).options) {
    if (weights.contains(option.name)) {
      option.tuning = weights.at(option.name);
      // Two games may have features of the same name, on different scales.
      option.tuning.wanted = option.tuning.wanted && reader.has_one_game();
    }
    const auto has_option = [&](const auto& game) {
      return std::ranges::count(reader.registry.describe_agent(spec, game->name()).options,
                                option.name, &Option::name) > 0;
    };
    if (!option.tuning.wanted || option.is_budget || is_set_per_game(agent, option.name) ||
        !std::ranges::all_of(reader.games, has_option))
      continue;
    const bool is_number =
        option.kind == Option::Kind::kInteger || option.kind == Option::Kind::kReal;
    const Json parameter = is_number && option.tuning.values.empty()
                               ? range_of(reader, option)
                               : value_list(reader, agent, option);
    if (!parameter.is_null()) parameters[option.name] = parameter;
  }
  const Json per_budget = agent.value(kPerBudgetKey, Json::object());
  const Json& limits = per_budget.empty() ? agent : per_budget.front();
  if (!parameters.empty() && !limits.contains("cpu_ms") && !limits.contains("time_ms") &&
      !reader.resolved.contains("clock")) {
    reader.warn(
        R"(without a limit of time, "all" may choose options that are stronger only by being )"
        R"(slower. Compare the agents' ms/move, or give "budget": {"cpu_ms": N}.)");
  }
  return parameters;
}

}  // namespace pitlab::internal
