// Plans, builds and opens the files of Choko's endgame tables in the user's cache.
#include <pitlab/agents/games/choko/tables/cache.hpp>
#include <pitlab/agents/games/choko/tables/generator.hpp>
#include <pitlab/agents/resource.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

namespace pitlab::internal::choko {
namespace {

namespace fs = std::filesystem;

// Raise this version whenever a table's layout or meaning changes. Then export
// data/choko/*.book again, which holds the tables of the first moves in this format.
constexpr int kFormatVersion = 1;
// A discarded table leaves a file with this extension, which holds its TableFile::tail().
constexpr std::string_view kSummaryExtension = "summary";

std::string generate_small_table(const TableRules& rules, const TableKey& key) {
  std::map<TableKey, std::shared_ptr<const Table>> needed;
  for (const TableKey& other : successor_tables(rules, key))
    needed[other] = small_table(rules, other);
  const BitmapRecycler recycler(Layout(key.sticks).chunks());
  return generate_table(rules, key, [&](const TableKey& other) { return needed.at(other)->file; });
}

// Decompressing every block, to check it, takes much longer than reading the file. So a file with
// this extension holds the digest of a small table that is known to be sound.
constexpr std::string_view kCheckedExtension = "checked";

void remember_as_sound(const TableRules& rules, const TableKey& key, std::string_view bytes) try {
  replace_file(table_path(rules, key, kCheckedExtension), digest_of(bytes));
} catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): it is only checked again.
}

Table read_or_generate(const TableRules& rules, const TableKey& key) {
  const fs::path path = table_path(rules, key);
  std::optional<Table> table;
  std::shared_ptr<const std::string> bytes;
  const auto load = [&](std::string content) {
    bytes = std::make_shared<const std::string>(std::move(content));
    table.emplace(TableFile(ByteSource::in_memory(path.string(), *bytes, bytes), rules, key));
    table->keep_blocks();
  };
  const auto read = [&] {
    try {
      load(file_bytes(path));
      if (file_bytes(table_path(rules, key, kCheckedExtension)) == digest_of(*bytes)) return true;
      table->file.check_blocks();
    } catch (const DamagedTable&) {
      return false;
    }
    remember_as_sound(rules, key, *bytes);
    return true;
  };
  const auto build = [&] { load(generate_small_table(rules, key)); };
  read_or_build(path, read, build, [&](AtomicFile& file) {
    file.write(*bytes);
    remember_as_sound(rules, key, *bytes);
  });
  return std::move(table.value());
}

// Checks only the file's footer and offsets. A block is checked when it is read.
bool is_intact(const TableRules& rules, const TableKey& key, std::string_view extension = "table") {
  try {
    return open_table(rules, key, extension).has_value();
  } catch (const DamagedTable&) {
    return false;
  }
}

// An estimate, from the average of the builds in docs/choko.md.
double bytes_to_store(const TableRules& rules, const TableKey& key) {
  const double bits_per_position = rules.double_capture ? 0.746 : 0.33;
  return bits_per_position / 8 * static_cast<double>(position_count(key.sticks)) / kSymmetries;
}

// The tables that remain to be built, in order, and the resources that building them takes.
struct BuildPlan {
  BuildPlan(const TableRules& rules, const std::vector<TableKey>& keys, bool discard) {
    list_missing(rules, keys, discard);
    estimate_cost(rules);
  }

  // Goes backwards, because a discarded table is built again only if a later one needs it.
  void list_missing(const TableRules& rules, const std::vector<TableKey>& keys, bool discard) {
    std::set<TableKey> needed;
    for (const TableKey& key : std::vector(keys.rbegin(), keys.rend())) {
      if (is_intact(rules, key)) continue;
      if (discard && !needed.contains(key) && is_intact(rules, key, kSummaryExtension)) continue;
      missing.insert(missing.begin(), key);
      for (const TableKey& other : successor_tables(rules, key)) {
        const bool kept = !discard || other.hand >= kBookHand || other.total() <= kSmallTableSticks;
        if (needed.insert(other).second && !kept) discard_after[key].push_back(other);
      }
    }
  }

  void estimate_cost(const TableRules& rules) {
    // These are the processor times of the whole solutions, divided by the rows of all tables.
    const double seconds_per_row = rules.double_capture ? 7.3e-6 : 4.2e-6;
    double stored = 0;
    for (const TableKey& key : missing) {
      const Layout layout(key.sticks);
      rows += static_cast<std::int64_t>(layout.rows());
      largest_bitmap_chunks = std::max(largest_bitmap_chunks, layout.chunks());
      core_seconds += seconds_per_row * static_cast<double>(layout.rows());
      stored += bytes_to_store(rules, key);
      peak_disk_bytes = std::max(peak_disk_bytes, stored);
      for (const TableKey& other : discard_after[key]) stored -= bytes_to_store(rules, other);
    }
    peak_memory_bytes = bytes_to_generate(rules, largest_bitmap_chunks);
  }

  [[nodiscard]] std::string cost() const {
    return fmt::format("about {} of processor time, {} of disk and {} of memory",
                       duration_text(core_seconds), bytes_text(peak_disk_bytes),
                       bytes_text(static_cast<double>(peak_memory_bytes)));
  }

  std::vector<TableKey> missing;
  std::map<TableKey, std::vector<TableKey>> discard_after;  // The tables that each is last to need.
  std::int64_t rows = 0;
  std::size_t largest_bitmap_chunks = 0;
  std::size_t peak_memory_bytes = 0;
  double peak_disk_bytes = 0;
  double core_seconds = 0;
};

void check_resources(const BuildPlan& plan, const fs::path& folder,
                     const TableBuildOptions& options) {
  const std::size_t needed_mb = plan.peak_memory_bytes / kMegabyte + 1;
  const std::size_t usable_mb = usable_memory() / kMegabyte;
  if (needed_mb > usable_mb / 10 * 9) {
    throw InputError(
        fmt::format("these tables need {} MB of memory, and this process may have {} MB in all",
                    needed_mb, usable_mb));
  }
  if (needed_mb > options.memory_mb.value_or(needed_mb))
    throw InputError(fmt::format("these tables need --memory-mb {}", needed_mb));
  if (const auto free = static_cast<double>(space(folder).available); plan.peak_disk_bytes > free) {
    throw InputError(fmt::format(
        "these tables need about {} of disk, and {} has {} free; set PITLAB_CACHE to another "
        "folder{}",
        bytes_text(plan.peak_disk_bytes), folder.string(), bytes_text(free),
        options.discard ? "" : ", or keep only the counts and the opening with --discard"));
  }
}

// Reads every block of the tables that the cache has, and deletes each table that is damaged.
void remove_damaged_tables(const TableRules& rules, const std::vector<TableKey>& keys) {
  Progress progress("checking Choko tables", "tables", std::ssize(keys));
  for (std::int64_t done = 0; const TableKey& key : keys) {
    try {
      if (const std::optional<TableFile> file = open_table(rules, key)) file->check_blocks();
    } catch (const DamagedTable& damaged) {
      log_warning(damaged.file() + " is damaged; rebuilding it");
      fs::remove(damaged.file());
    }
    progress.update(++done);
  }
}

// Unlike read_or_build, this throws if the table cannot be saved, since the file is its only copy.
void build_table(const TableRules& rules, const TableKey& key) {
  const fs::path path = table_path(rules, key);
  FileLock lock(fs::path(path).replace_extension(".building"));
  lock.lock();
  if (is_intact(rules, key)) return;  // Another process built it while this one waited.
  replace_file(path, generate_table(rules, key, [&](const TableKey& other) {
                 std::optional<TableFile> file = open_table(rules, other);
                 if (!file) throw DamagedTable(table_path(rules, other).string());
                 return std::move(*file);
               }));
  fs::remove(table_path(rules, key, kSummaryExtension));
}

void run_plan(const TableRules& rules, const BuildPlan& plan) {
  const BitmapRecycler recycler(plan.largest_bitmap_chunks);
  Progress progress("Choko tables", "thousand rows", plan.rows / 1000);
  std::int64_t rows = 0;
  for (const TableKey& key : plan.missing) {
    throw_if_stopped();
    build_table(rules, key);
    for (const TableKey& other : plan.discard_after.at(key)) {
      replace_file(table_path(rules, other, kSummaryExtension),
                   open_table(rules, other).value().tail());
      fs::remove(table_path(rules, other));
    }
    rows += static_cast<std::int64_t>(Layout(key.sticks).rows());
    progress.update(rows / 1000);
  }
}

}  // namespace

fs::path cache_folder(const TableRules& rules) {
  return table_folder() /
         fmt::format("choko{}{}-quiet{}.v{}", rules.double_capture ? "-double" : "",
                     rules.blocked_loses ? "-blocked" : "", rules.quiet_limit, kFormatVersion);
}

fs::path table_path(const TableRules& rules, const TableKey& key, std::string_view extension) {
  return cache_folder(rules) /
         fmt::format("hand{}-{}v{}.{}", key.hand, key.sticks[0], key.sticks[1], extension);
}

std::optional<TableFile> open_table(const TableRules& rules, const TableKey& key,
                                    std::string_view extension) {
  const fs::path path = table_path(rules, key, extension);
  std::error_code missing;
  const std::size_t size = file_size(path, missing);
  if (missing) return {};
  // Each read opens the file, as a rule set has nearly as many files as a process may keep open.
  const auto read = [path](std::size_t offset, std::size_t count) {
    std::ifstream file(path, std::ios::binary);
    if (!file)
      throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
    std::string bytes(count, '\0');
    file.seekg(static_cast<std::streamoff>(offset));
    bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
  };
  return TableFile({path.string(), size, read}, rules, key);
}

std::shared_ptr<const Table> small_table(const TableRules& rules, const TableKey& key) {
  return pitlab::shared_resource<Table>(
      table_resource_key(table_path(rules, key)), [&] { return read_or_generate(rules, key); },
      2 * Layout(key.sticks).chunks() * sizeof(Chunk));
}

void build_tables(const TableRules& rules, const std::vector<TableKey>& keys,
                  const TableBuildOptions& options) {
  const fs::path folder = cache_folder(rules);
  remove_damaged_tables(rules, keys);
  const BuildPlan plan(rules, keys, options.discard);
  if (plan.missing.empty()) return;
  create_directories(folder);
  check_resources(plan, folder, options);
  log_info(fmt::format("building {} of {} tables in {}: {}. The same command resumes",
                       plan.missing.size(), keys.size(), folder.string(), plan.cost()));
  run_plan(rules, plan);
}

TableSummary built_summary(const TableRules& rules, const TableKey& key) {
  if (const std::optional<TableFile> file = open_table(rules, key)) return file->summary();
  return open_table(rules, key, kSummaryExtension).value().summary();
}

std::optional<std::string> cost_of_missing(const TableRules& rules,
                                           const std::vector<TableKey>& keys) {
  const BuildPlan plan(rules, keys, /*discard=*/false);
  if (plan.missing.empty()) return {};
  return plan.cost();
}

}  // namespace pitlab::internal::choko
