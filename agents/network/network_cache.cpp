#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/resource.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

constexpr std::uintmax_t kMaxNetworkBytes = 40'000'000;

NetworkPointer cached_network(std::string_view reference, Retention retention,
                              const std::function<NetworkPointer()>& load) {
  return std::static_pointer_cast<const Network>(
      cached_resource("network " + std::string(reference), retention, /*bytes=*/0, load));
}

}  // namespace

Option network_option() {
  Option option = Option::unset("network", Option::Kind::kText,
                                "a safetensors file, or a shipped network, as the evaluation");
  option.is_network = true;
  return option;
}

Option transfer_option() {
  return Option::boolean("transfer", false, "allow a network that was trained on other rules")
      .not_tuned()
      .needs({{"network", "none", /*equal=*/false}});
}

bool takes_network(const Description& agent) {
  return std::ranges::any_of(agent.options, &Option::is_network);
}

bool has_network_with_policy(const Options& options) {
  const NetworkPointer network =
      options.has("network") ? find_cached_network(options.text("network")) : nullptr;
  return network && network->has_policy();
}

SignatureAgents network_signature() {
  return {.name = "network",
          .specs = {"alphabeta:nodes=200,preset=strong-2"},
          .small_memory = {{"table_mb", "1"}},
          .options = {"network"}};
}

SignatureAgents patterns_signature() {
  return {.name = "patterns",
          .specs = {"mcts:iterations=12,preset=strong-3"},
          .small_memory = {{"memory_mb", "1"}},
          .options = {"network"},
          .needs_default_rules = true};
}

NetworkPointer find_cached_network(std::string_view reference) {
  return cached_network(reference, Retention::kNone, [] { return nullptr; });
}

NetworkPointer load_network(std::string_view bytes, std::string_view name) try {
  return cached_network(Network::reference_to(bytes), Retention::kNone,
                        [&] { return std::make_shared<const Network>(bytes); });
} catch (const InputError& error) {
  throw InputError(fmt::format("the network {} cannot be used: {}", name, error.what()));
}

NetworkPointer read_network(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error) {
    std::string message =
        fmt::format("cannot read the network {}: {}", path.string(), error.message());
    if (!path.has_extension())
      message += fmt::format(". pitlab's own are strong-3, strong-2, {}",
                             fmt::join(shipped_network_names(), ", "));
    throw InputError(message);
  }
  if (size > kMaxNetworkBytes) {
    throw InputError(fmt::format("the network {} is larger than the limit of {}", path.string(),
                                 bytes_text(kMaxNetworkBytes)));
  }
  const std::string bytes = file_bytes(path);
  // A run names its copy of a network by the content.
  const std::string name = path.stem().string();
  if (name.size() == digest_of("").size() && path.extension() == ".safetensors" &&
      name.find_first_not_of("0123456789abcdef") == std::string::npos &&
      absolute(path).parent_path().filename() == "networks" && name != digest_of(bytes)) {
    throw InputError(fmt::format(
        "the network {} is damaged: its name is a checksum, which its content no longer has",
        path.string()));
  }
  return load_network(bytes, path.string());
}

void pin_network(const NetworkPointer& network) {
  cached_network(network->reference(), Retention::kForever, [&] { return network; });
}

bool is_known_network(std::string_view name) {
  const std::string word = lower(name);
  return names_presets_network(word) || word == kUntrainedNetwork || find_cached_network(name) ||
         shipped_network(word);
}

std::vector<NetworkPointer> networks_in(std::string_view config) {
  const std::string example = Network::reference_to("");  // References share a length and folder.
  const std::string folder = example.substr(0, example.find('/') + 1);
  std::vector<NetworkPointer> found;
  for (auto at = config.find(folder); at != std::string_view::npos;
       at = config.find(folder, at + 1)) {
    NetworkPointer network = find_cached_network(config.substr(at, example.size()));
    if (network && std::ranges::count(found, network) == 0) found.push_back(std::move(network));
  }
  return found;
}

}  // namespace pitlab::internal
