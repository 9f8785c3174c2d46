// Internal. Choko's tables in the cache: a folder for each rule set, and a file for each table.
#pragma once

#include <pitlab/agents/games/choko/tables/table.hpp>

#include <filesystem>
#include <optional>

namespace pitlab::internal::choko {

std::filesystem::path shelf_folder(const TableRules& rules);
std::filesystem::path table_path(const TableRules& rules, const TableKey& key);

// Nothing if there is no such file.
std::optional<TableFile> open_table(const std::filesystem::path& path, const TableRules& rules,
                                    const TableKey& key);
std::optional<TableFile> shelved_table(const TableRules& rules, const TableKey& key);

// Whole, and shared by the process. It is built if it is missing or damaged.
std::shared_ptr<const Table> small_table(const TableRules& rules, const TableKey& key);

}  // namespace pitlab::internal::choko
