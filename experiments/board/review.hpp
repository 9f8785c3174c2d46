// Internal. A run, as the page shows it. It is opened anew for each request, since it may be going
// on, and is never written to.
#pragma once

#include <pitlab/experiments/board/request.hpp>

#include <filesystem>

namespace pitlab::internal::board {

class Review {
 public:
  // Throws InputError for a folder without a run.
  Review(const Registry& registry, std::filesystem::path folder);

  [[nodiscard]] const std::vector<std::string>& rule_sets() const { return rule_sets_; }

  // Its progress, and the standings under the request's `rule_set`.
  [[nodiscard]] Json overview(const Request& request) const;
  // A page of the games that match `rule_set`, `agent`, `result` and `end`, from the id `from`.
  [[nodiscard]] Json games(const Request& request) const;
  // The game `id`.
  [[nodiscard]] Json game(const Request& request) const;

 private:
  const Registry& registry_;
  std::filesystem::path folder_;
  std::vector<std::string> rule_sets_;
};

}  // namespace pitlab::internal::board
