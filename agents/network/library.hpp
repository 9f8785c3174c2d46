// Internal. The networks that this process holds, by content. An agent names one by its reference,
// so a file that changes or vanishes during a run changes no game.
#pragma once

#include <pitlab/agents/network/network.hpp>
#include <pitlab/agents/signature.hpp>

#include <filesystem>

namespace pitlab::internal {

// Stands for the shipped network that suits the rule set.
inline constexpr std::string_view kStrongNetwork = "strong-2";
inline constexpr std::string_view kUntrainedNetwork = "untrained";

Option network_option();
// An outside agent's option of the same name is its own affair.
bool takes_network(const Description& agent);
SignatureAgents network_signature();

// Each is held for as long as someone has the pointer. Errors are InputErrors that name the file.
NetworkPointer hold_network(std::string_view file, std::string_view name);
NetworkPointer read_network(const std::filesystem::path& path);
// For the rest of the process.
void keep_network(const NetworkPointer& network);

// These give null if there is none.
NetworkPointer held_network(std::string_view reference);
NetworkPointer shipped_network(std::string_view name);
// Whether an option's value needs no file.
bool is_known_network(std::string_view name);

// Those that are held, and to which a resolved config refers.
std::vector<NetworkPointer> networks_in(std::string_view config);
void copy_networks(std::string_view config, const std::filesystem::path& run);

}  // namespace pitlab::internal
