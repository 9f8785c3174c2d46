// Internal. Solves one Choko table by retrograde analysis, ply by ply.
//
// A distance is the plies to the next capture or placement, or to the end by blocking, with the
// winner hurrying and the loser delaying. That is what the quiet limit counts, so a table that
// stops at the limit is exact, and a win holds while the quiet count plus its distance is within
// it.
#pragma once

#include <pitlab/agents/games/choko/tables/exits.hpp>

namespace pitlab::internal::choko {

// The bytes of its TableFile, which do not depend on the number of threads.
std::string generate_table(const TableRules& rules, const TableKey& key, const TableLookup& solved);

// The most memory that tables with planes of so many chunks take.
std::size_t bytes_to_generate(const TableRules& rules, std::size_t chunks);

}  // namespace pitlab::internal::choko
