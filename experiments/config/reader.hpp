// Internal. Reads a config, and refuses what could not run. It knows no kind of experiment.
#pragma once

#include <pitlab/experiments/config/document.hpp>
#include <pitlab/experiments/config/form.hpp>

#include <filesystem>

namespace pitlab::internal {

// These check everything that can be checked without starting an agent, and throw InputError.
Config read_config(const Registry& registry, const ConfigForms& forms,
                   const std::filesystem::path& path);
Config parse_config(const Registry& registry, const ConfigForms& forms, std::string text,
                    const std::string& source_name, const std::filesystem::path& folder);

// What a kind of experiment reads its own parts with.
class ConfigReader {
 public:
  const Registry& registry;
  DocumentNode root;
  std::filesystem::path folder;  // What the config's paths are relative to.
  Json& resolved;                // It holds the keys that take a single value, and gains the parts.
  GameList games{};

  // The key's node, or the root if it is not given.
  [[nodiscard]] DocumentNode place_of(std::string_view key) const {
    return root.find(key).value_or(root);
  }
  // Of the key's object, if it is given.
  [[nodiscard]] std::vector<DocumentNode> members_of(std::string_view key) const;
  // In the form that a run stores. Each must be able to play all the games.
  [[nodiscard]] Json agent(const DocumentNode& node) const;
  [[nodiscard]] Json agents(const DocumentNode& node, Json* families = nullptr) const;
  // Reads the key "agents" into `resolved`.
  const Json& read_agents();
};

}  // namespace pitlab::internal
