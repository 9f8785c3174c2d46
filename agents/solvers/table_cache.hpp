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

// $PITLAB_CACHE, or `pitlab` in $XDG_CACHE_HOME or ~/.cache.
std::filesystem::path table_folder();

// Calls `read`, which says whether the file is there and intact. If not, it calls `build`, and
// `write` to save the result. Processes that ask at once build it once.
void read_or_build(const std::filesystem::path& path, const std::function<bool()>& read,
                   const std::function<void()>& build,
                   const std::function<void(AtomicFile&)>& write);

// The key under which a process shares the table of that file.
std::string resource_name(const std::filesystem::path& path);

// Returns the table from memory or from its file. If the file is missing or damaged, `build` fills
// zeroed bytes, which are then saved. Threads and processes that ask at once build it once.
std::shared_ptr<const TableBytes> cached_table(const std::string& name, std::size_t size,
                                               const std::function<void(TableBytes&)>& build);

// While it lives, the tables that this thread asks for are built by this program, and not saved.
class CacheBypass {
 public:
  CacheBypass();
  ~CacheBypass();
  CacheBypass(const CacheBypass&) = delete;
  CacheBypass& operator=(const CacheBypass&) = delete;
};

}  // namespace pitlab::internal
