// Internal. Choko's opening book and test suite, which are compiled into the program for each of
// the two capture rules. `pitlab solve choko --all --export data/choko` writes their files.
#pragma once

#include <pitlab/agents/games/choko/tables/table_file.hpp>

#include <optional>

namespace pitlab::internal::choko {

// Returns nothing if no book ships for these rules, or if the table is not in the book.
std::optional<TableFile> book_table(const TableRules& rules, const TableKey& key);
// Makes a book from the cache: the offsets at which its tables end, then the recompressed tables.
std::string make_book(const TableRules& rules);

// The suite as CSV. Empty if none ships for these rules.
std::string_view shipped_suite(const TableRules& rules);

}  // namespace pitlab::internal::choko
