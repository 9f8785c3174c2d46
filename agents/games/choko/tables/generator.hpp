// Internal. Solves one Choko table by retrograde analysis on bitmaps, one ply at a time.
//
// A distance is the number of plies to the next capture or placement, or to a loss by blocking,
// when the winner minimizes it and the loser maximizes it (DTZ in chess). The quiet limit counts
// the same plies, like the fifty-move rule, so a table that stops at the limit is exact. A win
// holds as long as the position's quiet count plus its distance is within the limit.
#pragma once

#include <pitlab/agents/games/choko/tables/row_scheduler.hpp>
#include <pitlab/agents/games/choko/tables/table_file.hpp>

namespace pitlab::internal::choko {

// Returns a table that is already solved.
using TableLookup = std::function<TableFile(const TableKey&)>;

// The positions in which `side` has a capture or placement that wins, if `side` is the attacker, or
// that avoids losing, if it is the defender.
Bitmap good_exits(const TableRules& rules, const TableKey& key, const RowScheduler& scheduler,
                  int side, const TableLookup& solved);

// Returns the bytes of the table's file, which do not depend on the number of threads.
std::string generate_table(const TableRules& rules, const TableKey& key, const TableLookup& solved);

// The peak memory needed to generate a table whose layout has this many chunks.
std::size_t bytes_to_generate(const TableRules& rules, std::size_t chunks);

}  // namespace pitlab::internal::choko
