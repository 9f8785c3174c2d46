// Internal. Finds the options in which a run's rule sets differ, for labels and for comparisons.
#pragma once

#include <pitlab/experiments/config/config.hpp>

namespace pitlab::internal {

class RuleGrid {
 public:
  // Compares one value of an option with the baseline, its value in the game's first rule set.
  struct Contrast {
    std::string option;
    std::string value;
    std::string baseline;
    // Rule sets that differ in this option alone: one with `value`, then one with `baseline`.
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
  };

  // Rule sets that differ only in the value of one numeric option.
  struct Series {
    std::string game;  // Their text without that option.
    std::string option;
    std::map<double, std::size_t> rule_sets;  // By the value.
  };

  // An entry of `games` is null if this program lacks that game.
  RuleGrid(const Registry& registry, const Config& config, const GameList& games);

  // The rule set's values of the varied options, as "a=1, b=2", or its title if there are none.
  // If no rule set differs from the first in more than one option, the label has only that change.
  [[nodiscard]] std::string label(std::size_t rule_set) const;
  // A narrow table's column of labels: the heading names the varied options, and a cell has their
  // values. If no rule set differs from the first in more than one option, a cell has that change.
  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string cell(std::size_t rule_set) const;
  [[nodiscard]] std::vector<Contrast> contrasts() const;
  [[nodiscard]] std::vector<Series> numeric_series() const;

 private:
  [[nodiscard]] std::vector<std::string> changes_from_first(const Spec& spec) const;
  // Formats each varied option by `pattern`, with its name as {0} and its value as {1}.
  [[nodiscard]] std::string list_varied(std::size_t rule_set, std::string_view pattern) const;

  const Config& config_;
  const GameList& games_;
  std::vector<Spec> specs_;  // Each rule set with all its options, in the declared order.
  // The options whose values differ, as indices into each spec's settings. There are none if rule
  // sets are named, or not all of one known game.
  std::vector<std::size_t> varied_;
  bool one_change_each_ = false;  // No rule set differs from the first in more than one option.
};

}  // namespace pitlab::internal
