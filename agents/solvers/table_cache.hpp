// Internal. Endgame tables and the like, made on first use and kept in the user's cache folder.
#pragma once

#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace pitlab::internal {

using TableBytes = ZeroedArray<std::uint8_t>;

// Returns the cache folder: $PITLAB_CACHE, or else `pitlab` in $XDG_CACHE_HOME or ~/.cache.
std::filesystem::path table_folder();

// Calls `read`, which returns whether the file at `path` exists and is intact. If not, calls
// `build` and then `write`. A file lock lets only one of several concurrent processes build.
void read_or_build(const std::filesystem::path& path, const std::function<bool()>& read,
                   const std::function<void()>& build,
                   const std::function<void(AtomicFile&)>& write);

// Returns the key under which shared_resource() holds the table that is stored at `path`.
std::string table_resource_key(const std::filesystem::path& path);

// Returns the table from memory or from its file. If the file is missing or damaged, `build` fills
// zeroed bytes, which are then saved. Concurrent threads and processes share one build.
std::shared_ptr<const TableBytes> cached_table(const std::string& name, std::size_t size,
                                               const std::function<void(TableBytes&)>& build);

// While a CacheBypass exists, its thread builds tables without reading or writing cache files.
class CacheBypass {
 public:
  CacheBypass();
  ~CacheBypass();
  CacheBypass(const CacheBypass&) = delete;
  CacheBypass& operator=(const CacheBypass&) = delete;
};

}  // namespace pitlab::internal
