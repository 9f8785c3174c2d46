#include <pitlab/agents/resource.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/rng.hpp>
#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <fstream>

namespace pitlab::internal {
namespace {

namespace fs = std::filesystem;

// The version in every table file's name. Raise it whenever a table's layout or meaning changes.
constexpr std::uint64_t kTableFormat = 1;
thread_local int bypasses = 0;  // The number of this thread's CacheBypass objects.

// A table file starts with the format version, the table's size in bytes and its checksum.
using TableHeader = std::array<std::uint64_t, 3>;

// The name seeds the checksum, so a file saved under another table's name counts as damaged.
TableHeader header_for(const std::string& name, const TableBytes& table) {
  std::uint64_t checksum = combine(0, name);
  for (std::size_t at = 0; at < table.size(); at += 8) {
    if (at % kMegabyte == 0) throw_if_stopped();
    std::uint64_t word = 0;
    std::memcpy(&word, &table[at], at + 8 <= table.size() ? 8 : table.size() - at);
    checksum = std::rotl((checksum ^ word) * 0x9e3779b97f4a7c15, 29);
  }
  return {kTableFormat, table.size(), checksum};
}

bool read_table(const fs::path& path, const std::string& name, TableBytes& table) {
  std::ifstream file(path, std::ios::binary);
  TableHeader header{};
  file.read(reinterpret_cast<char*>(header.data()), sizeof header);
  for (std::size_t at = 0; at < table.size(); at += kMegabyte) {
    if (!file) return false;
    file.read(reinterpret_cast<char*>(&table[at]),
              static_cast<std::streamsize>(std::min(kMegabyte, table.size() - at)));
    throw_if_stopped();
  }
  return file && header == header_for(name, table);
}

// Calls `use` and returns whether it succeeded. An unusable cache only costs time, so this warns.
bool try_or_warn(const std::function<void()>& use) {
  try {
    use();
    return true;
  } catch (const std::system_error& error) {
    log_warning(std::string(error.what()) +
                "; the table will not be kept. Set PITLAB_CACHE to a writable folder");
    return false;
  }
}

}  // namespace

void read_or_build(const fs::path& path, const std::function<bool()>& read,
                   const std::function<void()>& build,
                   const std::function<void(AtomicFile&)>& write) {
  if (bypasses > 0) return build();
  if (read()) return;
  FileLock lock(fs::path(path).replace_extension(".building"));
  const bool locked = try_or_warn([&] {
    fs::create_directories(path.parent_path());
    lock.lock();
  });
  if (!locked) return build();
  if (read()) return;  // Another process built the table while this one waited for the lock.
  if (std::error_code ignored; fs::exists(path, ignored))
    log_warning(path.string() + " is damaged; rebuilding it");
  build();
  try_or_warn([&] {
    AtomicFile file(path);
    write(file);
    file.commit();
  });
}

std::string table_resource_key(const fs::path& path) {
  return (bypasses > 0 ? "unsaved " : "") + path.string();
}

fs::path table_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (!variable("PITLAB_CACHE").empty()) return variable("PITLAB_CACHE");
  if (!variable("XDG_CACHE_HOME").empty()) return variable("XDG_CACHE_HOME") / "pitlab";
  return variable("HOME") / ".cache" / "pitlab";
}

std::shared_ptr<const TableBytes> cached_table(const std::string& name, std::size_t size,
                                               const std::function<void(TableBytes&)>& build) {
  const fs::path path = table_folder() / (name + ".v" + std::to_string(kTableFormat) + ".table");
  const auto load = [&] {
    TableBytes table(size);
    read_or_build(
        path, [&] { return read_table(path, name, table); },
        [&] {
          table = TableBytes(size);  // A failed read may have left bytes behind.
          build(table);
        },
        [&](AtomicFile& file) {
          const TableHeader header = header_for(name, table);
          file.write({reinterpret_cast<const char*>(header.data()), sizeof header});
          file.write({reinterpret_cast<const char*>(table.data()), size});
        });
    return table;
  };
  return pitlab::shared_resource<TableBytes>(table_resource_key(path), load, size);
}

CacheBypass::CacheBypass() { ++bypasses; }
CacheBypass::~CacheBypass() { --bypasses; }

}  // namespace pitlab::internal
