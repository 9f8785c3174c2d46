// Internal. Reads a stored run for the web page, and never writes to it. The run is reopened for
// each request, since it may still be in progress.
#pragma once

#include <pitlab/experiments/board/request.hpp>

#include <filesystem>

namespace pitlab::internal::board {

class RunViewer {
 public:
  // Throws InputError for a folder without a run.
  RunViewer(const Registry& registry, std::filesystem::path folder);

  [[nodiscard]] const std::vector<std::string>& rule_sets() const { return rule_sets_; }

  // Returns the run's progress, and the standings under the request's `rule_set`.
  [[nodiscard]] Json overview(const Request& request) const;
  // Lists a page of games, starting at id `from`, filtered by `rule_set`, `agent`, `result`, `end`.
  [[nodiscard]] Json games(const Request& request) const;
  // Returns the game with the request's `id`, including its moves and search statistics.
  [[nodiscard]] Json game(const Request& request) const;

 private:
  const Registry& registry_;
  std::filesystem::path folder_;
  std::vector<std::string> rule_sets_;
};

}  // namespace pitlab::internal::board
