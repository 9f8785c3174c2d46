#include <pitlab/agents/network/library.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/files.hpp>
#include <pitlab/core/text.hpp>

#include <fmt/format.h>
#include <pthread.h>

#include <map>
#include <mutex>
#include <set>

namespace pitlab::internal {
namespace {

constexpr std::uintmax_t kMostNetworkBytes = 40'000'000;

struct NetworkShelf {
  std::mutex mutex;
  std::map<std::string, std::weak_ptr<const Network>, std::less<>> held;
  std::set<NetworkPointer> kept;
};

// Never destroyed: a host program may exit while a search is going.
NetworkShelf& network_shelf() {
  static NetworkShelf& shelf = *[] {
    // A forked child lacks the thread that might hold the lock.
    const auto unlock = [] { network_shelf().mutex.unlock(); };
    pthread_atfork([] { network_shelf().mutex.lock(); }, unlock, unlock);
    return new NetworkShelf;
  }();
  return shelf;
}

}  // namespace

Option network_option() {
  return Option::unset("network", Option::Kind::kText,
                       "a safetensors file, or a shipped network, as the evaluation");
}

bool takes_network(const Description& agent) {
  return std::ranges::count(agent.options, network_option().help, &Option::help) > 0;
}

NetworkPointer held_network(std::string_view reference) {
  const std::lock_guard lock(network_shelf().mutex);
  const auto found = network_shelf().held.find(reference);
  return found == network_shelf().held.end() ? nullptr : found->second.lock();
}

NetworkPointer hold_network(std::string_view file, std::string_view name) try {
  const std::string reference = Network::reference_to(file);
  if (NetworkPointer held = held_network(reference)) return held;
  NetworkPointer made = std::make_shared<const Network>(file);
  const std::lock_guard lock(network_shelf().mutex);
  std::erase_if(network_shelf().held, [](const auto& entry) { return entry.second.expired(); });
  auto& place = network_shelf().held[reference];
  if (NetworkPointer rival = place.lock()) return rival;
  place = made;
  return made;
} catch (const InputError& error) {
  throw InputError(fmt::format("the network {} cannot be used: {}", name, error.what()));
}

NetworkPointer read_network(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error)
    throw InputError(fmt::format("cannot read the network {}: {}", path.string(), error.message()));
  if (size > kMostNetworkBytes) {
    throw InputError(fmt::format("the network {} is larger than the limit of {}", path.string(),
                                 bytes_text(kMostNetworkBytes)));
  }
  return hold_network(file_bytes(path), path.string());
}

void keep_network(const NetworkPointer& network) {
  const std::lock_guard lock(network_shelf().mutex);
  network_shelf().kept.insert(network);
}

bool is_known_network(std::string_view name) {
  const std::string word = lower(name);
  return word == kStrongNetwork || word == kUntrainedNetwork || held_network(name) ||
         shipped_network(word);
}

std::vector<NetworkPointer> networks_in(std::string_view config) {
  const std::lock_guard lock(network_shelf().mutex);
  std::vector<NetworkPointer> found;
  for (const auto& [reference, held] : network_shelf().held) {
    if (NetworkPointer network = held.lock();
        network && config.find(reference) != std::string_view::npos)
      found.push_back(std::move(network));
  }
  return found;
}

void copy_networks(std::string_view config, const std::filesystem::path& run) {
  for (const NetworkPointer& network : networks_in(config)) {
    const std::filesystem::path copy = run / network->reference();
    create_directories(copy.parent_path());
    if (file_bytes(copy) != network->file()) replace_file(copy, network->file());
  }
}

}  // namespace pitlab::internal
