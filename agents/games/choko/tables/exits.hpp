// Internal. The moves that leave a Choko table: captures, and placements with their replies.
#pragma once

#include <pitlab/agents/games/choko/tables/stripes.hpp>
#include <pitlab/agents/games/choko/tables/table_file.hpp>

namespace pitlab::internal::choko {

using TableLookup = std::function<TableFile(const TableKey&)>;

// The tables that they lead to.
std::vector<TableKey> tables_needed(const TableRules& rules, const TableKey& key);

// Where such a move, made now, wins for the attacker, or saves the defender.
Plane good_exits(const TableRules& rules, const TableKey& key, const Stripes& stripes, int side,
                 const TableLookup& solved);

}  // namespace pitlab::internal::choko
