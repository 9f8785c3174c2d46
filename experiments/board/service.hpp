// Internal. The questions that the page may ask. It knows nothing of HTTP.
#pragma once

#include <pitlab/experiments/board/analyst.hpp>
#include <pitlab/experiments/board/review.hpp>

namespace pitlab::internal::board {

// An answer that has yet to be worked out. It is stopped after so many seconds.
struct Job {
  double seconds;
  std::function<void(const Emit&)> run;
};

class Service {
 public:
  // The folder may be empty, for no run.
  Service(const Registry& registry, const std::filesystem::path& folder,
          const SolverLimits& limits);

  // Quick. Throws InputError, as a job may too.
  Job accept(const std::string& question, const std::string& body);

 private:
  const Registry& registry_;
  Analyst analyst_;
  std::optional<Review> review_;
  std::vector<std::string> trusted_games_;
};

}  // namespace pitlab::internal::board
