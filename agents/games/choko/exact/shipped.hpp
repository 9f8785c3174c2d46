// Internal. What comes with the program for the two capture rules: the book, and the suite.
// `pitlab solve choko --all --export data/choko` writes them.
#pragma once

#include <pitlab/agents/games/choko/tables/table_file.hpp>

#include <optional>

namespace pitlab::internal::choko {

// Nothing for other rules, or a table outside the book.
std::optional<TableFile> book_table(const TableRules& rules, const TableKey& key);
// A book is its tables' ends, then the tables, compressed harder. This makes one from the cache.
std::string make_book(const TableRules& rules);

// Empty for other rules.
std::string_view shipped_suite(const TableRules& rules);

}  // namespace pitlab::internal::choko
