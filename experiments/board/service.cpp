#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/board/opponents.hpp>
#include <pitlab/experiments/board/scene.hpp>
#include <pitlab/experiments/board/service.hpp>

namespace pitlab::internal::board {
namespace {

constexpr double kEstimateSeconds = 2;
constexpr double kPositionSeconds = 20;
constexpr double kRunSeconds = 120;

Job constant_job(const Json& answer) {
  return {kPositionSeconds, [answer](const Emit& emit) { emit(answer); }};
}

}  // namespace

Service::Service(const Registry& registry, const std::filesystem::path& folder,
                 const SolverLimits& limits)
    : registry_(registry), analyser_(registry, limits) {
  if (!folder.empty()) trusted_games_ = viewer_.emplace(registry, folder).rule_sets();
}

Job Service::make_job(const std::string& endpoint, const std::string& body) {
  const Request request(registry_, trusted_games_, body);
  const auto analysis_job = [&](double seconds, auto method) -> Job {
    return {seconds, [this, method, line = request.line()](const Emit& emit) {
              (analyser_.*method)(line, emit);
            }};
  };
  const auto viewer_job = [&](auto method) -> Job {
    if (!viewer_) throw InputError("no run is being served; start with `pitlab serve DIR`");
    return {kRunSeconds,
            [this, method, request](const Emit& emit) { emit((*viewer_.*method)(request)); }};
  };
  if (endpoint == "catalogue")
    return constant_job({{"games", games_json(registry_)}, {"has_run", viewer_.has_value()}});
  if (endpoint == "scene") return constant_job(scene_json(registry_, request.line()));
  if (endpoint == "exact") return analysis_job(kPositionSeconds, &Analyser::exact_values);
  if (endpoint == "estimates") return analysis_job(kEstimateSeconds, &Analyser::estimates);
  if (endpoint == "course") return analysis_job(kRunSeconds, &Analyser::exact_values_by_ply);
  if (endpoint == "overview") return viewer_job(&RunViewer::overview);
  if (endpoint == "games") return viewer_job(&RunViewer::games);
  if (endpoint == "game") return viewer_job(&RunViewer::game);
  if (endpoint != "reply") throw InputError("there is no question " + quote(endpoint));
  const Line line = request.line();
  return {kPositionSeconds,
          [this, line, opponent = requested_opponent(registry_, line.game->name(), request),
           seed = request.integer("seed", 1, 0, 1e15)](const Emit& emit) {
            analyser_.reply(line, opponent, seed, emit);
          }};
}

}  // namespace pitlab::internal::board
