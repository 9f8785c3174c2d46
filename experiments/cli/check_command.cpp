// `pitlab check`: validates a config and estimates its time, or tests a game's code.
#include <pitlab/core/conformance/conformance.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/cli/commands.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/workflow/forecast.hpp>

namespace pitlab::internal {
namespace {

void check_game(const CommandContext& context, const std::string& rules) {
  const auto game = context.registry.load_game(Spec::parse(rules));
  const std::int64_t positions = check_conformance(*game, kFullCheck, context.arguments.seed);
  if (context.arguments.json) return print_json({{"game", game->text()}, {"positions", positions}});
  print(fmt::format("No breach of the contract was found in {} positions of {}.\n", positions,
                    game->text()));
}

void check_config(const CommandContext& context, const std::string& path) {
  const Config config = read_config(context.registry, config_forms(), path);
  const Forecast expected = forecast(context.registry, config);
  if (context.arguments.json) {
    return print_json({{"experiment", config.experiment},
                       {"games", expected.games},
                       {"likely_games", expected.likely_games},
                       {"seconds", expected.seconds},
                       {"max_seconds", expected.max_seconds},
                       {"seconds_is_lower_bound", expected.at_least},
                       {"threads", thread_count()},
                       {"config", Json::parse(config.resolved())}});
  }
  const auto time_text = [&](double seconds) {
    return (expected.at_least ? "more than " : "about ") + duration_text(seconds);
  };
  if (expected.likely_games == expected.games) {
    return print(fmt::format("{} is valid. It plays {} games, in {} on {}.\n", path, expected.games,
                             time_text(expected.seconds), context.threads_text()));
  }
  print(
      fmt::format("{} is valid. It will probably stop after about {} games, in {} on {}.\n"
                  "It plays at most {} games, which would take {}.\n",
                  path, expected.likely_games, time_text(expected.seconds), context.threads_text(),
                  expected.games, time_text(expected.max_seconds)));
}

}  // namespace

void check_command(const CommandContext& context) {
  if (context.arguments.config.empty()) return check_game(context, context.arguments.game);
  check_config(context, context.arguments.config);
}

}  // namespace pitlab::internal
