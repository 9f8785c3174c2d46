#include <pitlab/agents/games/choko/tables/generator.hpp>
#include <pitlab/agents/games/choko/tables/shelf.hpp>
#include <pitlab/agents/resource.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>

#include <fmt/format.h>

#include <fstream>
#include <map>

namespace pitlab::internal::choko {
namespace {

// Raise it whenever a table's layout or meaning changes, and write the book again.
constexpr int kShelfFormat = 1;

// A file is opened for each read, since a rule set has nearly as many as a process may hold.
std::string bytes_at(const std::filesystem::path& path, std::size_t offset, std::size_t size) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  std::string bytes(size, '\0');
  file.seekg(static_cast<std::streamoff>(offset));
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

std::string generate_small_table(const TableRules& rules, const TableKey& key) {
  std::map<TableKey, std::shared_ptr<const Table>> needed;
  for (const TableKey& other : tables_needed(rules, key)) needed[other] = small_table(rules, other);
  const PlaneRecycler recycler(Layout(key.sticks).chunks());
  return generate_table(rules, key, [&](const TableKey& other) { return needed.at(other)->file; });
}

Table read_or_generate(const TableRules& rules, const TableKey& key) {
  const std::filesystem::path path = table_path(rules, key);
  std::optional<Table> table;
  const auto load = [&](std::string bytes) {
    const auto kept = std::make_shared<const std::string>(std::move(bytes));
    table.emplace(TableFile(ByteSource::of(path.string(), *kept, kept), rules, key), true);
  };
  std::string made;
  read_or_build(
      path,
      [&] {
        try {
          load(file_bytes(path));
        } catch (const DamagedTable&) {
          return false;
        }
        return true;
      },
      [&] { load(made = generate_small_table(rules, key)); },
      [&](AtomicFile& file) { file.write(made); });
  return std::move(table.value());
}

}  // namespace

std::filesystem::path shelf_folder(const TableRules& rules) {
  return table_folder() /
         fmt::format("choko{}{}-quiet{}.v{}", rules.double_capture ? "-double" : "",
                     rules.blocked_loses ? "-blocked" : "", rules.quiet_limit, kShelfFormat);
}

std::filesystem::path table_path(const TableRules& rules, const TableKey& key) {
  return shelf_folder(rules) /
         fmt::format("hand{}-{}v{}.table", key.hand, key.sticks[0], key.sticks[1]);
}

std::optional<TableFile> open_table(const std::filesystem::path& path, const TableRules& rules,
                                    const TableKey& key) {
  std::error_code missing;
  const std::size_t size = file_size(path, missing);
  if (missing) return {};
  const auto read = [path](std::size_t offset, std::size_t count) {
    return bytes_at(path, offset, count);
  };
  return TableFile({path.string(), size, read}, rules, key);
}

std::optional<TableFile> shelved_table(const TableRules& rules, const TableKey& key) {
  return open_table(table_path(rules, key), rules, key);
}

std::shared_ptr<const Table> small_table(const TableRules& rules, const TableKey& key) {
  return pitlab::shared_resource<Table>(
      resource_name(table_path(rules, key)), [&] { return read_or_generate(rules, key); },
      2 * Layout(key.sticks).chunks() * sizeof(Chunk));
}

}  // namespace pitlab::internal::choko
