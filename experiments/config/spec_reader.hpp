// Internal. Reads the games and agents of a config. An entry is "name:key=value" or an object. An
// option whose value is a list expands the entry into variants, one for each combination of values.
#pragma once

#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/json/json.hpp>

namespace pitlab::internal {

// The limit on the agents in a list, and on a config's rule sets.
inline constexpr std::size_t kMaxVariants = 200;

struct RuleSet {
  std::shared_ptr<const AnyGame> game;
  std::optional<std::string> name;
};

std::vector<RuleSet> read_rule_sets(const ConfigReader& reader, const DocumentNode& node);
// Returns each variant as the resolved config has it, and adds any Family of them to `families`.
std::vector<Json> read_agent_entry(const ConfigReader& reader, const DocumentNode& node,
                                   Json& families, const AgentChanges& changes = {});

// Returns `text` trimmed. Fails at `node` if the text is unfit to be a name in a table.
std::string read_label(const DocumentNode& node, std::string_view text);

// Reads a value of the option, and gives it the option's JSON type.
Json read_value(const Option& option, const DocumentNode& node);
// Reads each item as a value of the option, and fails if a value is given twice.
std::vector<Json> read_distinct_values(const Option& option,
                                       const std::vector<DocumentNode>& items);

// Checks that the network named by `value` suits the config's games, and returns its resolved name.
// A file, relative to `folder`, is loaded and then named by its content. Throws InputError.
std::string resolve_network(const ConfigReader& reader, const std::filesystem::path& folder,
                            const std::string& value);

// If `key` is an option of the agent that names rules, adds the Python files among its `values`.
void load_named_rules(Registry& registry, const std::filesystem::path& folder,
                      const std::string& agent, const std::string& key, const DocumentNode& values);

}  // namespace pitlab::internal
