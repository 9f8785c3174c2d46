#include <pitlab/agents/resource.hpp>
#include <pitlab/core/interrupt.hpp>

#include <pthread.h>

#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace pitlab::internal {
namespace {

class Resources {
 public:
  using Pointer = std::shared_ptr<const void>;

  // It is never destroyed, since the host program may exit while a thread is searching.
  static Resources& instance() {
    static Resources& resources = *[] {
      // A forked child lacks the threads that were loading.
      pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                     [] {
                       instance().loading_.clear();
                       instance().mutex_.unlock();
                     });
      return new Resources;
    }();
    return resources;
  }

  Pointer get(const std::string& key, std::size_t bytes, const std::function<Pointer()>& load) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      {
        const std::lock_guard lock(mutex_);
        if (const Pointer held = held_[key].lock()) return keep(held, bytes);
        if (loading_.insert(key).second) break;
      }
      throw_if_stopped();
    }
    const auto finish = [&](const Pointer& loaded) {
      const std::lock_guard lock(mutex_);
      loading_.erase(key);
      held_[key] = loaded;
      return loaded ? keep(loaded, bytes) : loaded;
    };
    try {
      return finish(load());
    } catch (...) {
      finish(nullptr);
      throw;
    }
  }

 private:
  static constexpr std::size_t kMostBytes = 512 << 20;
  static constexpr std::size_t kLeastBytes = 1 << 20;

  Pointer keep(const Pointer& resource, std::size_t bytes) {
    recent_.remove_if([&](const auto& kept) { return kept.first == resource; });
    std::size_t total = bytes;
    recent_.remove_if([&](const auto& kept) { return (total += kept.second) > kMostBytes; });
    recent_.emplace_front(resource, std::max(bytes, kLeastBytes));
    return resource;
  }

  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const void>> held_;
  std::set<std::string> loading_;
  std::list<std::pair<Pointer, std::size_t>> recent_;  // With their sizes, latest first.
};

}  // namespace

std::shared_ptr<const void> shared_resource(
    const std::string& key, std::size_t bytes,
    const std::function<std::shared_ptr<const void>()>& load) {
  return Resources::instance().get(key, bytes, load);
}

}  // namespace pitlab::internal
