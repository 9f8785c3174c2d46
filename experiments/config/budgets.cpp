#include <pitlab/experiments/config/budgets.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

// For each limit that some agent takes, the declaration with the highest max.
std::map<std::string, Option> known_limits(const Registry& registry, const AnyGame& game) {
  std::map<std::string, Option> widest;
  for (const std::string& agent : registry.agent_names()) {
    if (!registry.plays(agent, game.name())) continue;
    for (const Option& option : registry.describe_agent(agent, game.name()).options) {
      if (option.is_budget && option.max >= widest[option.name].max) widest[option.name] = option;
    }
  }
  return widest;
}

// The lists in one object go in step, as in {"nodes": [1000, 4000], "iterations": [100, 400]}.
std::vector<BudgetLimits> expand_limits(const DocumentNode& object) {
  std::size_t count = 1;
  for (const DocumentNode& limit : object.members())
    count = std::max(count, limit.items(kMaxVariants, "budgets").size());
  std::vector<BudgetLimits> budgets(count);
  for (const DocumentNode& limit : object.members()) {
    const std::vector<DocumentNode> values = limit.items(kMaxVariants, "budgets");
    if (values.size() != 1 && values.size() != count)
      limit.fail(fmt::format("the lists of a budget go in step, so this needs {} values", count));
    for (std::size_t i = 0; i < count; ++i)
      budgets[i].emplace_back(limit.lower_key(), values[i % values.size()]);
  }
  return budgets;
}

// Returns the limits that an agent takes, out of those of one budget.
Json limits_for(const ConfigReader& reader, const Description& description,
                const std::vector<std::string>& accepted, const BudgetLimits& budget,
                const std::string& label) {
  Json limits = Json::object();
  for (const auto& [name, value] : budget) {
    if (std::ranges::count(accepted, name) > 0)
      limits[name] = read_value(*find_option(description, name).first, value);
  }
  const DocumentNode node = reader.node_for("budget");
  if (limits.empty()) {
    node.fail(fmt::format("{} cannot use this budget; it takes {}, here or in its own entry",
                          description.name, fmt::join(accepted, " or ")));
  }
  // Agents count their work in different units, but a time must hold for all of them.
  if (std::ranges::count(budget, "cpu_ms", &BudgetLimits::value_type::first) > 0 &&
      !limits.contains("cpu_ms") && !limits.contains("time_ms")) {
    reader.objections.push_back(
        {label, limits.begin().key(), /*rule_set=*/"",
         fmt::format("{}: {} cannot use cpu_ms, and so would have no limit of time; use time_ms",
                     node.location(), description.name)});
  }
  return limits;
}

}  // namespace

void read_budgets(const ConfigForm& form, ConfigReader& reader) {
  const auto node = reader.root.find("budget");
  if (!node) return;
  const std::map<std::string, Option> known = known_limits(reader.registry, *reader.games[0]);
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const auto& entry : known) names.push_back(entry.first);
  Json all = Json::array();
  for (const DocumentNode& object : node->items(kMaxVariants, "budgets")) {
    object.allow_only(names);
    for (const BudgetLimits& budget : expand_limits(object)) {
      Json limits = Json::object();
      for (const auto& [name, value] : budget) limits[name] = read_value(known.at(name), value);
      if (std::count(all.begin(), all.end(), limits) > 0)
        object.fail("the budget " + budget_text(limits) + " is given twice");
      all.push_back(limits);
      reader.budgets.push_back(budget);
    }
  }
  if (all.size() == 1) return;
  if (form.rule_sets == ConfigForm::RuleSets::kOne)
    node->fail(form.name + " takes one budget, not a list of budgets");
  if (std::count(all.begin(), all.end(), Json::object()) > 0) node->fail("a budget is empty");
  if (all.size() * reader.games.size() > kMaxVariants)
    node->fail(
        fmt::format("the limit is {} combinations of a rule set and a budget", kMaxVariants));
  reader.resolved["budget"] = all;
}

void apply_budgets(const ConfigReader& reader, const Description& description, Json& agent) {
  std::vector<std::string> accepted;
  for (const Option& option : description.options) {
    if (option.is_budget) accepted.push_back(option.name);
  }
  if (accepted.empty() ||
      std::ranges::any_of(accepted, [&](const auto& key) { return agent.contains(key); }))
    return;
  for (std::size_t i = 0; i < reader.budgets.size(); ++i) {
    const Json limits = limits_for(reader, description, accepted, reader.budgets[i], agent["name"]);
    if (reader.budgets.size() == 1) {
      agent.update(limits);
    } else {
      agent[kPerBudgetKey][budget_text(reader.resolved["budget"][i])] = limits;
    }
  }
}

void check_budgets(const ConfigForm& form, const ConfigReader& reader, const Config& config) {
  if (reader.budgets.size() < 2) return;
  for (const ConfigForm::Part& part : form.parts) {
    if (part.holds == ConfigForm::Part::Holds::kOther) continue;
    for (const AgentPointer& agent : config.agents(part.name)) {
      if (!agent->per_budget.empty()) return;
    }
  }
  reader.node_for("budget").fail(
      "no agent would use these budgets, since each has its own, or takes none");
}

}  // namespace pitlab::internal
