// Internal. Builds and opens Choko's tables in the user's cache, which has a folder for each rule
// set and a file for each table. Files are written atomically, so a killed build can be resumed.
#pragma once

#include <pitlab/agents/games/choko/tables/table.hpp>
#include <pitlab/agents/solvers/tablebase.hpp>

#include <filesystem>
#include <optional>

namespace pitlab::internal::choko {

std::filesystem::path cache_folder(const TableRules& rules);
std::filesystem::path table_path(const TableRules& rules, const TableKey& key,
                                 std::string_view extension = "table");

// Returns nothing if the cache has no such file.
std::optional<TableFile> open_table(const TableRules& rules, const TableKey& key,
                                    std::string_view extension = "table");

// Returns a table that is held in memory and shared by the whole process. Builds the table and
// those that it depends on if they are missing or damaged.
std::shared_ptr<const Table> small_table(const TableRules& rules, const TableKey& key);

// Builds the tables that are missing or damaged. `keys` must list each after all that it depends
// on. Throws InputError before building any if there is too little memory or disk space. With
// `discard`, a large table is replaced by its summary once no missing table depends on it.
void build_tables(const TableRules& rules, const std::vector<TableKey>& keys,
                  const TableBuildOptions& options);

// The summary of a table that has been built, even if the table was then discarded.
TableSummary built_summary(const TableRules& rules, const TableKey& key);

// Describes the time, disk and memory that build_tables would need. Nothing if no table is missing.
std::optional<std::string> cost_of_missing(const TableRules& rules,
                                           const std::vector<TableKey>& keys);

}  // namespace pitlab::internal::choko
