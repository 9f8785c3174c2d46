#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/board/opponents.hpp>
#include <pitlab/experiments/board/scene.hpp>
#include <pitlab/experiments/board/service.hpp>

namespace pitlab::internal::board {
namespace {

constexpr double kEstimateSeconds = 2;
constexpr double kPositionSeconds = 20;
constexpr double kRunSeconds = 120;

Job ready(const Json& answer) {
  return {kPositionSeconds, [answer](const Emit& emit) { emit(answer); }};
}

}  // namespace

Service::Service(const Registry& registry, const std::filesystem::path& folder,
                 const SolverLimits& limits)
    : registry_(registry), analyst_(registry, limits) {
  if (!folder.empty()) trusted_games_ = review_.emplace(registry, folder).rule_sets();
}

Job Service::accept(const std::string& question, const std::string& body) {
  const Request request(registry_, trusted_games_, body);
  const auto analyse = [&](double seconds, auto method) -> Job {
    return {seconds, [this, method, line = request.line()](const Emit& emit) {
              (analyst_.*method)(line, emit);
            }};
  };
  const auto review = [&](auto method) -> Job {
    if (!review_) throw InputError("no run is being served; start with `pitlab serve DIR`");
    return {kRunSeconds,
            [this, method, request](const Emit& emit) { emit((*review_.*method)(request)); }};
  };
  if (question == "catalogue")
    return ready({{"games", games_json(registry_)}, {"has_run", review_.has_value()}});
  if (question == "scene") return ready(scene_json(registry_, request.line()));
  if (question == "exact") return analyse(kPositionSeconds, &Analyst::exact_values);
  if (question == "estimates") return analyse(kEstimateSeconds, &Analyst::estimates);
  if (question == "course") return analyse(kRunSeconds, &Analyst::exact_course);
  if (question == "overview") return review(&Review::overview);
  if (question == "games") return review(&Review::games);
  if (question == "game") return review(&Review::game);
  if (question != "reply") throw InputError("there is no question " + quote(question));
  const Line line = request.line();
  return {kPositionSeconds,
          [this, line, opponent = opponent_for(registry_, line.game->name(), request),
           seed = request.integer("seed", 1, 0, 1e15)](const Emit& emit) {
            analyst_.reply(line, opponent, seed, emit);
          }};
}

}  // namespace pitlab::internal::board
