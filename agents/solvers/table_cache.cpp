#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/files.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/log.hpp>
#include <pitlab/core/rng.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

namespace pitlab::internal {
namespace {

namespace fs = std::filesystem;

// Raise it whenever a table's layout or meaning changes. It is part of every file's name.
constexpr std::uint64_t kTableFormat = 1;
constexpr std::chrono::milliseconds kLockPoll{20};

// A file is this header, then the table.
using TableHeader = std::array<std::uint64_t, 3>;

// The name seeds the checksum, so that a file under another table's name is damaged too.
TableHeader header_for(const std::string& name, const TableBytes& table) {
  std::uint64_t checksum = combine(0, name);
  for (std::size_t at = 0; at < table.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &table[at], at + 8 <= table.size() ? 8 : table.size() - at);
    checksum = std::rotl((checksum ^ word) * 0x9e3779b97f4a7c15, 29);
  }
  return {kTableFormat, table.size(), checksum};
}

std::shared_ptr<const TableBytes> read_table(const fs::path& path, const std::string& name,
                                             std::size_t size) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return nullptr;
  auto table = std::make_shared<TableBytes>(size);
  TableHeader header{};
  file.read(reinterpret_cast<char*>(header.data()), sizeof header);
  file.read(reinterpret_cast<char*>(table->data()), static_cast<std::streamsize>(size));
  return file && header == header_for(name, *table) ? table : nullptr;
}

std::shared_ptr<const TableBytes> read_or_build(const std::string& name, std::size_t size,
                                                const std::function<void(TableBytes&)>& build) {
  const fs::path path = table_folder() / (name + ".v" + std::to_string(kTableFormat) + ".table");
  if (auto table = read_table(path, name, size)) return table;

  // A cache that cannot be written costs time, and nothing else.
  const auto warn_unsaved = [](const std::exception& error) {
    log_warning(std::string(error.what()) +
                "; the table will not be kept. Set PITLAB_CACHE to a writable folder");
  };
  std::optional<FileLock> lock;
  try {
    fs::create_directories(path.parent_path());
    lock.emplace(fs::path(path).replace_extension(".lock"));
  } catch (const std::runtime_error& error) {
    warn_unsaved(error);
  }
  for (; lock && !lock->try_lock(); std::this_thread::sleep_for(kLockPoll)) throw_if_stopped();
  if (auto table = read_table(path, name, size)) return table;
  if (std::error_code ignored; fs::exists(path, ignored))
    log_warning(path.string() + " is damaged; rebuilding it");

  auto table = std::make_shared<TableBytes>(size);
  build(*table);
  if (!lock) return table;
  try {
    const TableHeader header = header_for(name, *table);
    AtomicFile file(path);
    file.write({reinterpret_cast<const char*>(header.data()), sizeof header});
    file.write({reinterpret_cast<const char*>(table->data()), size});
    file.commit();
  } catch (const std::runtime_error& error) {
    warn_unsaved(error);
  }
  return table;
}

}  // namespace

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
  static std::mutex mutex;
  static std::map<fs::path, std::shared_ptr<const TableBytes>> loaded;
  for (; !mutex.try_lock(); std::this_thread::sleep_for(kLockPoll / 20)) throw_if_stopped();
  const std::lock_guard guard(mutex, std::adopt_lock);
  auto& table = loaded[table_folder() / name];
  if (!table) table = read_or_build(name, size, build);
  return table;
}

}  // namespace pitlab::internal
