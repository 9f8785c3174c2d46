#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/time_limit.hpp>
#include <pitlab/experiments/config/game_length.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/workflow/forecast.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include <numeric>

namespace pitlab::internal {
namespace {

constexpr double kMaxSampleSeconds = 3;
constexpr int kMinGames = 60;

class GameSample {
 public:
  explicit GameSample(const Experiment& experiment)
      : experiment_(experiment),
        plan_(*experiment.plan),
        referee_(experiment.registry, experiment.config(), experiment.games),
        note_(plan_.typical_note(experiment)) {
    Rng rng(experiment.config().seed);
    // A test that may stop early plays its own first pairs, since their results tell when it will.
    for (std::int64_t pair = 0; !is_enough(); ++pair)
      play_pair(plan_.may_stop_early()
                    ? pair
                    : static_cast<std::int64_t>(rng.next() % (plan_.games() / 2)));
  }

  [[nodiscard]] bool is_empty() const { return game_seconds_.empty(); }
  [[nodiscard]] std::int64_t likely_games() const { return plan_.likely_games(results_); }

  // On one thread. Agents that fill tables get quicker, so the rate is that of the later games.
  [[nodiscard]] double seconds_for(std::int64_t games) const {
    if (is_empty()) return watch_.seconds() * static_cast<double>(games);
    const auto middle = game_seconds_.begin() + std::ssize(game_seconds_) / 2;
    const double early = std::accumulate(game_seconds_.begin(), middle, 0.0);
    const double late = std::accumulate(middle, game_seconds_.end(), 0.0);
    const auto rest = std::max<std::int64_t>(games - (middle - game_seconds_.begin()), 0);
    return early +
           late * static_cast<double>(rest) / static_cast<double>(game_seconds_.end() - middle);
  }

 private:
  [[nodiscard]] bool is_enough() const {
    const auto played = std::ssize(game_seconds_);
    if (watch_.seconds() > kMaxSampleSeconds || played >= plan_.games()) return true;
    if (plan_.may_stop_early()) return played % 16 == 0 && played >= likely_games();
    return played >= kMinGames && 5 * played >= plan_.games();
  }

  void play_pair(std::int64_t pair) {
    const Pairing pairing = plan_.pairing(pair, note_);
    const auto first = play_game(pairing, 2 * pair);
    const auto second = first ? play_game(pairing, 2 * pair + 1) : std::nullopt;
    if (second) ++results_[*first + 2 - *second];
  }

  // Returns the first player's half points. A slow game is cut short, and timed by its first moves.
  std::optional<int> play_game(const Pairing& pairing, std::int64_t id) {
    std::optional<int> half_points;
    const Stopwatch watch;
    finishes_within(game_limit_, [&] { half_points = referee_.play(pairing, id).half_points; });
    const auto moves = static_cast<double>(referee_.moves_chosen());
    if (half_points) {
      game_seconds_.push_back(watch.seconds());
    } else if (moves >= 2) {
      const double length = typical_choices(*experiment_.games[pairing.rule_set]);
      game_seconds_.push_back(watch.seconds() * std::max(length / moves, 1.5));
    } else {
      game_limit_ = std::min(3 * game_limit_, kMaxSampleSeconds);
    }
    return half_points;
  }

  const Experiment& experiment_;
  const Plan& plan_;
  Referee referee_;
  std::string note_;
  Stopwatch watch_;
  double game_limit_ = 0.4;  // The seconds after which a game is cut short.
  std::vector<double> game_seconds_;
  PairCounts results_{};
};

}  // namespace

Forecast forecast(const Registry& known, const Config& config) {
  constexpr double kSecondsToStart = 0.03;
  // Storing a game and writing its rows of the report take about this long.
  constexpr double kSecondsToStore = 2e-6;
  config.raise_objections();
  const Registry registry = with_python_files(known, config);
  const Experiment experiment = experiment_of(registry, {config});
  experiment.check_user_games();
  experiment.check_agents_start();
  const GameSample sample(experiment);
  // If this takes long, then so do the games, and they are nearly all of the cost.
  double fitting = 0;
  finishes_within(kMaxSampleSeconds,
                  [&] { fitting = experiment.plan->fitting_seconds(experiment); });
  const int games_at_once = thread_count() / experiment.most_threads();
  const auto seconds_for = [&](std::int64_t games) {
    return kSecondsToStart + fitting + kSecondsToStore * static_cast<double>(games) +
           sample.seconds_for(games) /
               static_cast<double>(std::min<std::int64_t>(games_at_once, games));
  };
  return {.games = experiment.plan->games(),
          .likely_games = sample.likely_games(),
          .seconds = seconds_for(sample.likely_games()),
          .max_seconds = seconds_for(experiment.plan->games()),
          .at_least = sample.is_empty()};
}

}  // namespace pitlab::internal
