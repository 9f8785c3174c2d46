#include <pitlab/agents/resource.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <pthread.h>

#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace pitlab::internal {
namespace {

class ResourceCache {
 public:
  using Pointer = std::shared_ptr<const void>;

  // The cache is never destroyed, since the host program may exit while a thread is searching.
  static ResourceCache& instance() {
    static ResourceCache& cache = *[] {
      // A forked child lacks the threads that held the mutex or were loading.
      pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                     [] {
                       instance().loading_.clear();
                       instance().mutex_.unlock();
                     });
      return new ResourceCache;
    }();
    return cache;
  }

  Pointer get(const std::string& key, Retention retention, std::size_t bytes,
              const std::function<Pointer()>& load) {
    // Threads poll, because a condition variable could not be interrupted or survive a fork.
    for (;;) {
      {
        const std::lock_guard lock(mutex_);
        if (const Pointer alive = alive_[key].lock()) return retain(alive, retention, bytes);
        if (loading_.insert(key).second) break;
      }
      throw_if_stopped();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    const auto finish_loading = [&](const Pointer& loaded) {
      const std::lock_guard lock(mutex_);
      loading_.erase(key);
      alive_[key] = loaded;
      std::erase_if(alive_, [](const auto& entry) { return entry.second.expired(); });
      return loaded ? retain(loaded, retention, bytes) : loaded;
    };
    try {
      return finish_loading(load());
    } catch (...) {
      finish_loading(nullptr);
      throw;
    }
  }

 private:
  static constexpr std::size_t kMaxRecentBytes = 512 << 20;
  // Counting each resource as at least this large limits how many are kept.
  static constexpr std::size_t kMinResourceBytes = 1 << 20;

  Pointer retain(const Pointer& resource, Retention retention, std::size_t bytes) {
    if (retention == Retention::kForever) permanent_.insert(resource);
    if (retention != Retention::kWhileRecent) return resource;
    recent_.remove_if([&](const auto& kept) { return kept.first == resource; });
    std::size_t total = bytes;
    recent_.remove_if([&](const auto& kept) {
      total += kept.second;
      return total > kMaxRecentBytes;
    });
    recent_.emplace_front(resource, std::max(bytes, kMinResourceBytes));
    return resource;
  }

  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const void>> alive_;
  std::set<std::string> loading_;                      // The keys that some thread is loading now.
  std::list<std::pair<Pointer, std::size_t>> recent_;  // With their sizes, latest first.
  std::set<Pointer> permanent_;
};

}  // namespace

std::shared_ptr<const void> cached_resource(
    const std::string& key, Retention retention, std::size_t bytes,
    const std::function<std::shared_ptr<const void>()>& load) {
  return ResourceCache::instance().get(key, retention, bytes, load);
}

}  // namespace pitlab::internal
