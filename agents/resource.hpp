// A cache for what is slow to load and can be shared by all the agents of a run, such as a table
// or a network. It is safe across threads and across a fork.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeinfo>

namespace pitlab {
namespace internal {

// How long the cache keeps a resource after its last user has let go of it.
enum class Retention {
  kNone,
  kWhileRecent,  // While it is among the 512 MB that were last asked for.
  kForever,
};

// Calls `load` unless the cache has `key`. If `load` returns null, so does this.
std::shared_ptr<const void> cached_resource(
    const std::string& key, Retention retention, std::size_t bytes,
    const std::function<std::shared_ptr<const void>()>& load);

}  // namespace internal

// Calls `load`, which returns a T, unless the process has the T with this key. Threads that ask at
// once wait for the first. The T is kept while anyone holds it, and after that while it is among
// the 512 MB last asked for, judging by `bytes`.
template <class T, class Load>
std::shared_ptr<const T> shared_resource(const std::string& key, Load load, std::size_t bytes = 0) {
  return std::static_pointer_cast<const T>(
      internal::cached_resource(typeid(T).name() + (' ' + key), internal::Retention::kWhileRecent,
                                bytes, [&] { return std::shared_ptr<const T>(new T(load())); }));
}

}  // namespace pitlab
