// Internal. Values the "exits" of a Choko table: the moves that change the material and so lead to
// a table that is already solved. An exit is a capture, or a placement and its forced reply.
#pragma once

#include <pitlab/agents/games/choko/tables/row_scheduler.hpp>
#include <pitlab/agents/games/choko/tables/table_file.hpp>

namespace pitlab::internal::choko {

// Returns a table that is already solved.
using TableLookup = std::function<TableFile(const TableKey&)>;

// The positions in which `side` has an exit that wins (attacker) or avoids losing (defender).
Bitmap good_exits(const TableRules& rules, const TableKey& key, const RowScheduler& scheduler,
                  int side, const TableLookup& solved);

}  // namespace pitlab::internal::choko
