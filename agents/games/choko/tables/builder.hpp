// Internal. Builds many Choko tables into the cache. Each is written whole, so a kill loses one.
#pragma once

#include <pitlab/agents/games/choko/tables/table_key.hpp>

#include <optional>

namespace pitlab::internal::choko {

struct BuildSettings {
  std::optional<std::size_t> memory_mb{};  // By default, most of the machine's.
  // Whether a large table gives way to its summary once no other needs it.
  bool discard = false;
};

// `keys` must hold all that they need. Throws InputError at once if memory or disk falls short.
void build_tables(const TableRules& rules, const std::vector<TableKey>& keys,
                  const BuildSettings& settings);

// Of a table that was built, even if it was discarded.
TableSummary built_summary(const TableRules& rules, const TableKey& key);

// "about 3 min of processor time, 2 GB of disk and 1 GB of memory"; nothing if all are in the
// cache.
std::optional<std::string> cost_of_missing(const TableRules& rules,
                                           const std::vector<TableKey>& keys);

}  // namespace pitlab::internal::choko
