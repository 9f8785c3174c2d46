// How the Registry offers rules to the searches, and makes the rules that an agent's options name.
#include <pitlab/agents/registry.hpp>
#include <pitlab/agents/search/threads.hpp>
#include <pitlab/core/errors.hpp>

#include <fmt/format.h>

namespace pitlab {
namespace {

bool is_number(const Option& option) {
  return option.kind == Option::Kind::kInteger || option.kind == Option::Kind::kReal;
}

// The requirement of an option that only the rule's choice meets, if the option has one.
Requirement* requirement_on(Option& option, const std::string& rule_option) {
  for (Requirement& any_of : option.requirements) {
    for (const Condition& condition : any_of) {
      if (condition.option == rule_option && condition.equal) return &any_of;
    }
  }
  return nullptr;
}

// Makes an option that the agent has already serve one more rule. Each rule keeps its own default,
// and checks a value against its own range when it is made.
void share_option(Option& known, const Option& wanted, const internal::SearchRule& rule) {
  Requirement* chosen = requirement_on(known, rule.option);
  const bool is_exploration =
      known.name == "exploration" && rule.option == internal::kSelectionOption;
  const bool same_kind = known.kind == wanted.kind || (is_number(known) && is_number(wanted));
  if ((chosen == nullptr && !is_exploration) || !same_kind) {
    throw InputError(fmt::format("{} cannot have an option called {}, since the search has another",
                                 rule.description.name, wanted.name));
  }
  if (chosen != nullptr) chosen->push_back({rule.option, rule.description.name});
  if (known.kind != wanted.kind) known.kind = Option::Kind::kReal;
  known.min = std::min(known.min, wanted.min);
  known.max = std::max(known.max, wanted.max);
  for (const std::string& choice : wanted.choices) {
    if (std::ranges::count(known.choices, choice) == 0) known.choices.push_back(choice);
  }
}

}  // namespace

Registry::Registry() {
  for (const internal::SearchRule& rule : internal::stock_search_rules())
    add_search_rule(rule, [](const Options& /*options*/) { return internal::Code(); });
}

Registry& Registry::add_search_rule(const internal::SearchRule& rule, const CodeFunction& code) {
  for (auto& agent : agents_) {
    for (auto& for_game : agent.second) offer_rule(for_game.second, rule);
  }
  rules_.push_back({rule, code});
  return *this;
}

std::vector<Description> Registry::search_rules_named(const std::string& name) const {
  std::vector<Description> found;
  for (const RuleEntry& known : rules_) {
    if (known.rule.description.name == name) found.push_back(known.rule.description);
  }
  return found;
}

void Registry::offer_rule(AgentEntry& entry, const internal::SearchRule& rule) {
  if (std::ranges::count(entry.rule_options, rule.option) == 0) return;
  std::vector<Option>& options = entry.description.options;
  const auto find = [&](const std::string& name) {
    return std::ranges::find(options, name, &Option::name);
  };
  const std::string& name = rule.description.name;
  // Only `evaluator` is not declared by the search, since it has no stock rule.
  add_choice(entry.description, rule.option, "gives values and priors, in place of playouts", name);
  // Going backwards leaves the options in their order, after the one that chooses the rule.
  for (Option own :
       std::vector(rule.description.options.rbegin(), rule.description.options.rend())) {
    Option& chooser = *find(rule.option);
    if (const auto known = find(own.name); known != options.end()) {
      share_option(*known, own, rule);
      if (own.default_value != known->default_value)
        chooser.defaults_by_choice[name].emplace_back(own.name, own.default_value);
      continue;
    }
    if (requirement_on(own, rule.option) == nullptr) own = own.needs({{rule.option, name}});
    for (const Requirement& any_of : chooser.requirements) own = own.needs(any_of);
    options.insert(find(rule.option) + 1, own);
  }
  if (rule.option == internal::kSelectionOption &&
      std::ranges::count(rule.description.options, "exploration", &Option::name) == 0)
    find("exploration")->requirements.push_back({{rule.option, name, /*equal=*/false}});
}

std::vector<const Registry::RuleEntry*> Registry::chosen_rules(const AgentEntry& entry,
                                                               const Options& options) const {
  std::vector<const RuleEntry*> chosen;
  for (const std::string& option : entry.rule_options) {
    const std::string name = entry.rule_named(options, option);
    const auto found = std::ranges::find_if(rules_, [&](const RuleEntry& known) {
      return known.rule.option == option && known.rule.description.name == name;
    });
    if (found != rules_.end()) {
      chosen.push_back(&*found);
    } else if (internal::is_python_file(name)) {
      require_python(name);
      if (!python_files_.contains(name))
        throw InputError(name + " was not named when the program started, so it is not loaded");
      throw InputError(
          fmt::format("as the {}, {} must define the function {}", option, name,
                      internal::find_option(entry.description, option).first->python_function));
    }
  }
  return chosen;
}

internal::SearchParts Registry::make_parts(const AgentEntry& entry, const AnyGame& game,
                                           const Options& options) const {
  const auto make = [&] {
    internal::SearchParts parts;
    for (const RuleEntry* chosen : chosen_rules(entry, options)) {
      const Description& description = chosen->rule.description;
      Settings own = options.given();
      std::erase_if(own, [&](const auto& setting) {
        return std::ranges::count(description.options, setting.first, &Option::name) == 0;
      });
      chosen->rule.install(game, Options(description, own), parts);
    }
    return parts;
  };
  internal::SearchParts parts = make();
  const bool is_search = !entry.rule_options.empty();
  for (int thread = 1; is_search && thread < internal::threads_in(options); ++thread)
    parts.for_other_threads.push_back(make());
  return parts;
}

}  // namespace pitlab
