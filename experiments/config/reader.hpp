// Internal. Resolves the config that a user wrote: checks it, fills in its defaults and expands its
// lists. All that is particular to a kind of experiment comes from that kind's ConfigForm.
#pragma once

#include <pitlab/experiments/config/document.hpp>
#include <pitlab/experiments/config/form.hpp>

#include <filesystem>

namespace pitlab::internal {

// Both functions throw InputError for any fault that can be found without starting an agent, other
// than those that they leave in Config::objections.
Config read_config(const Registry& registry, const ConfigForms& forms,
                   const std::filesystem::path& path);
Config parse_config(const Registry& known, const ConfigForms& forms, std::string text,
                    const std::string& source_name, const std::filesystem::path& folder);

// How an experiment will change an agent, which decides whether its options can have an effect.
struct AgentChanges {
  std::map<std::string, std::vector<std::string>> values{};  // That each option will be given.
  bool trains_network = false;  // Its network is only a start, and so may be of other rules.
  bool is_provisional = false;  // The changes are not known yet, so no option is judged inactive.
};

// One budget of a config: each limit, such as "iterations", with its value.
using BudgetLimits = std::vector<std::pair<std::string, DocumentNode>>;

// The state of a config that is being read, which is handed to a ConfigForm's functions.
class ConfigReader {
 public:
  Registry& registry;  // It gains the Python files that the config names.
  DocumentNode root;
  std::filesystem::path folder;  // The config's paths are relative to this folder.
  Json& resolved;                // The resolved config so far.

  std::vector<Objection>& objections;
  std::vector<std::string>& warnings;
  GameList games{};
  std::vector<BudgetLimits> budgets{};

  // Whether all the rule sets are of the same game.
  [[nodiscard]] bool has_one_game() const {
    return std::ranges::count(games, games[0]->name(), &AnyGame::name) == std::ssize(games);
  }
  // The rule set's name, if it has one, and otherwise its text.
  [[nodiscard]] std::string name_of(const AnyGame& game) const;
  // A resolved agent, as it plays this rule set.
  [[nodiscard]] Spec spec_in(const AnyGame& game, const Json& agent) const {
    return agent_config(agent).spec_in(game.text(), name_of(game));
  }

  // Logs a warning now, and keeps it for the run's report.
  void warn(const std::string& text) const;
  // The node at which to report an error about `key`: its own, or the root if it is not given.
  [[nodiscard]] DocumentNode node_for(std::string_view key) const {
    return root.find(key).value_or(root);
  }
  // Returns nothing if the key is not given, and fails if its value is not an object.
  [[nodiscard]] std::vector<DocumentNode> members_of(std::string_view key) const;
  // Reads one agent, which must be able to play all the games, and returns it resolved.
  [[nodiscard]] Json agent(const DocumentNode& node, const AgentChanges& changes) const;
  // Reads the required key "agents" into `resolved`, with its families, and returns the agents.
  const Json& read_agents();
  // Reads the optional key "opponents" into `resolved`.
  void read_opponents();
};

// Returns the members of the resolved "openings" object, as JSON text. With "first_moves", it may
// also round the number of games in the resolved config.
std::string read_openings(const ConfigForm& form, const ConfigReader& reader);

}  // namespace pitlab::internal
