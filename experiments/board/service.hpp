// Internal. A Service has the endpoints of the web page's API, and serve() offers them over HTTP.
#pragma once

#include <pitlab/experiments/board/analyser.hpp>

#include <filesystem>

namespace pitlab::internal::board {

// The work that answers one request. The server stops it after `timeout_seconds`.
struct Job {
  double timeout_seconds;
  std::function<void(const Emit&)> run;
};

class Service {
 public:
  // `folder` holds the run to review. An empty path means that there is none. The page opens on
  // `first_game`, unless that is empty.
  Service(const Registry& registry, const std::filesystem::path& folder, std::string first_game,
          const SolverLimits& limits);

  // Validates a request, and leaves any slow work to the job. Both may throw InputError.
  Job make_job(const std::string& endpoint, const std::string& body);

 private:
  const Registry& registry_;
  Analyser analyser_;
  std::filesystem::path folder_;
  std::string first_game_;
  std::vector<std::string> trusted_games_;  // The run's rule sets.
};

// Serves until a stop is requested, and then throws Interrupted. Port 0 picks any free port.
[[noreturn]] void serve(Service& service, int port,
                        const std::function<void(const std::string& url)>& on_listening);

}  // namespace pitlab::internal::board
