#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/experiments/board/opponents.hpp>
#include <pitlab/experiments/board/responses.hpp>
#include <pitlab/experiments/board/service.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

namespace pitlab::internal::board {
namespace {

// These are the timeouts of jobs.
constexpr double kEstimateSeconds = 2;
constexpr double kPositionSeconds = 20;
constexpr double kRunSeconds = 120;

Job constant_job(const Json& answer) {
  return {kPositionSeconds, [answer](const Emit& emit) { emit(answer); }};
}

}  // namespace

Service::Service(const Registry& registry, const std::filesystem::path& folder,
                 std::string first_game, const SolverLimits& limits)
    : registry_(registry),
      analyser_(registry, limits),
      folder_(folder),
      first_game_(std::move(first_game)) {
  if (folder.empty()) return;
  const StoredRun run(registry, folder);
  trusted_games_ = run.config().games;
  const auto missing = std::ranges::find(run.games(), nullptr);
  if (missing != run.games().end())
    log_warning("games cannot be shown, since " +
                run.why_game_is_missing(missing - run.games().begin()));
}

Job Service::make_job(const std::string& endpoint, const std::string& body) {
  const Request request(registry_, trusted_games_, body);
  const auto analysis_job = [&](double seconds, auto method) -> Job {
    return {seconds, [this, method, line = request.line()](const Emit& emit) {
              (analyser_.*method)(line, emit);
            }};
  };
  const auto viewer_job = [&](auto respond) -> Job {
    if (folder_.empty()) throw InputError("no run is being served; start with `pitlab serve DIR`");
    return {kRunSeconds, [this, respond, request](const Emit& emit) {
              emit(respond(registry_, folder_, request));
            }};
  };
  if (endpoint == "catalogue")
    return constant_job({{"games", games_json(registry_)},
                         {"has_run", !folder_.empty()},
                         {"first_game", first_game_}});
  if (endpoint == "scene") return constant_job(scene_json(registry_, request.line()));
  if (endpoint == "exact") return analysis_job(kPositionSeconds, &Analyser::exact_values);
  if (endpoint == "estimates") return analysis_job(kEstimateSeconds, &Analyser::estimates);
  if (endpoint == "review") {
    return {kRunSeconds, [this, line = request.line(),
                          opening_plies = request.integer("opening_plies", 0, 0, 1e9)](
                             const Emit& emit) { analyser_.review(line, opening_plies, emit); }};
  }
  if (endpoint == "overview") return viewer_job(run_overview_json);
  if (endpoint == "games") return viewer_job(run_games_json);
  if (endpoint == "game") return viewer_job(run_game_json);
  if (endpoint != "reply") throw InputError("there is no question " + quote(endpoint));
  const Line line = request.line();
  return {kPositionSeconds,
          [this, line, opponent = requested_opponent(registry_, *line.game, request),
           seed = request.integer("seed", 1, 0, 1e15)](const Emit& emit) {
            analyser_.reply(line, opponent, seed, emit);
          }};
}

}  // namespace pitlab::internal::board
