// Internal. How a run's rule sets differ from each other.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

class RuleGrid {
 public:
  // One value of an option against its first, over all pairs of rule sets that differ only so.
  struct Contrast {
    std::string option;
    std::string value;
    std::string baseline;
    std::vector<std::pair<std::size_t, std::size_t>>
        pairs;  // With the value, and with the baseline.
  };

  // `games` may hold nulls.
  RuleGrid(const Registry& registry, const Config& config, const GameList& games);

  // Its name; or else the options in which the rule sets differ, if they are of one game.
  [[nodiscard]] std::string label(std::size_t rule_set) const;
  // The same for a narrow table, where the options' names are in the heading, unless each rule set
  // makes one change to the first.
  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string cell(std::size_t rule_set) const;
  [[nodiscard]] std::vector<Contrast> contrasts() const;

 private:
  [[nodiscard]] std::vector<std::string> changes(const Spec& spec) const;

  const Config& config_;
  std::vector<Spec> specs_;          // With every option, defaults too.
  std::vector<std::size_t> varied_;  // Places among the settings. None where labels must be titles.
  bool one_change_each_ = false;
};

}  // namespace pitlab::internal
