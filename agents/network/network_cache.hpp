// Internal. The process's cache of loaded networks. Its key is a network's "reference", a name made
// from the content, so a file that changes or vanishes during a run changes no game.
#pragma once

#include <pitlab/agents/network/network.hpp>
#include <pitlab/agents/signature.hpp>

#include <filesystem>

namespace pitlab::internal {

// As a value of the option `network`, a preset's name means its network for the rule set.
inline bool names_presets_network(std::string_view name) {
  return name == "strong-2" || name == "strong-3";
}
inline constexpr std::string_view kUntrainedNetwork = "untrained";

Option network_option();
Option transfer_option();
// Returns whether the agent has network_option(), and not just an option of the same name.
bool takes_network(const Description& agent);
// `options` are those that an agent is made from, in which the network is named by its reference.
bool has_network_with_policy(const Options& options);
SignatureAgents network_signature();
// It covers patterns and the policy, which the networks of `network_signature` lack.
SignatureAgents patterns_signature();

// A loaded network stays cached while a pointer to it exists. Invalid bytes throw an InputError
// that quotes `name` or `path`.
NetworkPointer load_network(std::string_view bytes, std::string_view name);
NetworkPointer read_network(const std::filesystem::path& path);
// Keeps the network cached until the process ends.
void pin_network(const NetworkPointer& network);

// These look-ups return null if there is no such network. A shipped one is compiled into pitlab.
NetworkPointer find_cached_network(std::string_view reference);
NetworkPointer shipped_network(std::string_view name);
std::vector<std::string_view> shipped_network_names();
// Returns whether this value of the option `network` can be resolved without reading a file.
bool is_known_network(std::string_view name);

// Returns the cached networks whose references occur in the text of a resolved config.
std::vector<NetworkPointer> networks_in(std::string_view config);

}  // namespace pitlab::internal
