// Internal. Reads the games and agents of a config.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/config/document.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <filesystem>

namespace pitlab::internal {

// Of agents, and of rule sets.
inline constexpr std::size_t kMaxVariants = 200;

struct RuleSet {
  std::shared_ptr<const AnyGame> game;
  std::optional<std::string> name;
};

struct AgentContext {
  const Registry& registry;
  const GameList& games;
  std::optional<DocumentNode> budget;
  std::filesystem::path folder;
};

struct AgentEntry {
  std::vector<Json> agents;  // In the form that a run stores.
  std::vector<Family> families;
};

// An option whose value is a list gives one of these for each value.
std::vector<RuleSet> read_rule_sets(const Registry& registry, const DocumentNode& node);
AgentEntry read_agent_entry(const AgentContext& context, const DocumentNode& node);

// A name that is fit for tables. `node` takes the blame for one that is not.
std::string read_label(const DocumentNode& node, std::string_view text);

// Fails unless each key is some agent's budget, with a value that it takes.
void check_budget(const Registry& registry, const AnyGame& game, const DocumentNode& budget);

// Of the option's type. An engine's options are not declared here, so theirs is as it was written.
Json read_value(const Option& option, const DocumentNode& node);

}  // namespace pitlab::internal
