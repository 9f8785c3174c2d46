// A selection rule, a playout policy or an evaluation in Python, as the searches' own interfaces.
#pragma once

#include <pitlab/agents/search_rules.hpp>

#include "entry.hpp"

namespace pitlab::python {

struct RuleCode {
  Entry entry;
  Entry seed;                   // Null unless the rule uses random numbers.
  std::vector<double> options;  // The values that `entry` takes.
};

struct RuleDeclaration {
  std::string option;  // That of the searches which takes the rule, such as "selection".
  Description description;
  std::vector<std::string> attributes;  // Each name that follows a dot in the rule's code.
  bool takes_after = false;             // Whether a policy wants the position after each move.
  bool scores_untried_moves = false;
  // Compiles the rule for states of these fields and so many bytes. A selection rule sees none.
  std::function<RuleCode(const Options&, const std::vector<Field>& fields, int bytes)> compile;
};

internal::SearchRule python_rule(const RuleDeclaration& declaration);

}  // namespace pitlab::python
