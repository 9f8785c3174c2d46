#include <pitlab/agents/games/choko/tables/builder.hpp>
#include <pitlab/agents/games/choko/tables/catalogue.hpp>
#include <pitlab/agents/games/choko/tables/generator.hpp>
#include <pitlab/agents/games/choko/tables/shelf.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace pitlab::internal::choko {
namespace {

namespace fs = std::filesystem;

fs::path summary_path(const TableRules& rules, const TableKey& key) {
  return table_path(rules, key).replace_extension(".summary");
}

bool is_intact(const fs::path& path, const TableRules& rules, const TableKey& key) {
  try {
    return open_table(path, rules, key).has_value();
  } catch (const DamagedTable&) {
    return false;
  }
}

// What is left to do, and what that takes.
struct Work {
  Work(const TableRules& rules, const std::vector<TableKey>& keys, bool discard) {
    std::set<TableKey> needed;
    for (const TableKey& key : std::vector(keys.rbegin(), keys.rend())) {
      if (is_intact(table_path(rules, key), rules, key)) continue;
      if (discard && !needed.contains(key) && is_intact(summary_path(rules, key), rules, key))
        continue;
      missing.insert(missing.begin(), key);
      for (const TableKey& other : tables_needed(rules, key)) {
        const bool kept = !discard || other.hand >= kBookHand || other.total() <= kSmallTableSticks;
        if (needed.insert(other).second && !kept) last_needed_by[key].push_back(other);
      }
    }
    double stored = 0;
    for (const TableKey& key : missing) {
      const Layout layout(key.sticks);
      rows += static_cast<std::int64_t>(layout.rows());
      most_chunks = std::max(most_chunks, layout.chunks());
      core_seconds += core_seconds_to_build(rules, key);
      disk = std::max(disk, stored += bytes_to_store(rules, key));
      for (const TableKey& other : last_needed_by[key]) stored -= bytes_to_store(rules, other);
    }
    memory = bytes_to_generate(rules, most_chunks);
  }

  [[nodiscard]] std::string cost() const {
    return fmt::format("about {} of processor time, {} of disk and {} of memory",
                       duration_text(core_seconds), bytes_text(disk),
                       bytes_text(static_cast<double>(memory)));
  }

  std::vector<TableKey> missing;
  std::map<TableKey, std::vector<TableKey>> last_needed_by;  // Those to discard after each.
  std::int64_t rows = 0;
  std::size_t most_chunks = 0;
  std::size_t memory = 0;
  double core_seconds = 0;
  double disk = 0;
};

void check_room(const Work& work, const fs::path& folder, const BuildSettings& settings) {
  const std::size_t needed_mb = work.memory / kMegabyte + 1;
  const std::size_t machine_mb = usable_memory() / kMegabyte;
  if (needed_mb > machine_mb / 10 * 9) {
    throw InputError(
        fmt::format("these tables need {} MB of memory, and this process may have {} MB in all",
                    needed_mb, machine_mb));
  }
  if (needed_mb > settings.memory_mb.value_or(needed_mb))
    throw InputError(fmt::format("these tables need --memory-mb {}", needed_mb));
  if (const auto free = static_cast<double>(space(folder).available); work.disk > free) {
    throw InputError(fmt::format(
        "these tables need about {} of disk, and {} has {} free; set PITLAB_CACHE to another "
        "folder{}",
        bytes_text(work.disk), folder.string(), bytes_text(free),
        settings.discard ? "" : ", or keep only the counts and the opening with --discard"));
  }
}

void build_table(const TableRules& rules, const TableKey& key) {
  const fs::path path = table_path(rules, key);
  FileLock lock(fs::path(path).replace_extension(".building"));
  lock.lock();
  if (is_intact(path, rules, key)) return;  // Another process was at it.
  replace_file(path, generate_table(rules, key, [&](const TableKey& other) {
                 std::optional<TableFile> file = shelved_table(rules, other);
                 if (!file) throw DamagedTable(table_path(rules, other).string());
                 return std::move(*file);
               }));
  fs::remove(summary_path(rules, key));
}

void discard_table(const TableRules& rules, const TableKey& key) {
  replace_file(summary_path(rules, key), shelved_table(rules, key).value().tail());
  fs::remove(table_path(rules, key));
}

void do_work(const TableRules& rules, const Work& work) {
  constexpr std::int64_t kThousand = 1000;
  const PlaneRecycler recycler(work.most_chunks);
  Progress progress("Choko tables", "thousand rows", work.rows / kThousand);
  std::int64_t rows = 0;
  for (const TableKey& key : work.missing) {
    throw_if_stopped();
    build_table(rules, key);
    for (const TableKey& other : work.last_needed_by.at(key)) discard_table(rules, other);
    rows += static_cast<std::int64_t>(Layout(key.sticks).rows());
    progress.update(rows / kThousand);
  }
}

}  // namespace

void build_tables(const TableRules& rules, const std::vector<TableKey>& keys,
                  const BuildSettings& settings) {
  const fs::path folder = shelf_folder(rules);
  for (std::set<std::string> rebuilt;;) {
    const Work work(rules, keys, settings.discard);
    if (work.missing.empty()) return;
    create_directories(folder);
    check_room(work, folder, settings);
    log_info(fmt::format("building {} of {} tables in {}: {}. The same command resumes",
                         work.missing.size(), keys.size(), folder.string(), work.cost()));
    try {
      return do_work(rules, work);
    } catch (const DamagedTable& damaged) {
      if (!rebuilt.insert(damaged.file()).second) throw;
      log_warning(damaged.file() + " is damaged; rebuilding it");
      fs::remove(damaged.file());
    }
  }
}

TableSummary built_summary(const TableRules& rules, const TableKey& key) {
  const std::optional<TableFile> whole = shelved_table(rules, key);
  return (whole ? *whole : open_table(summary_path(rules, key), rules, key).value()).summary();
}

std::optional<std::string> cost_of_missing(const TableRules& rules,
                                           const std::vector<TableKey>& keys) {
  const Work work(rules, keys, false);
  if (work.missing.empty()) return {};
  return work.cost();
}

}  // namespace pitlab::internal::choko
