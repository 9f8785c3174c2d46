// Internal. What is built on Choko's endgame tables: the commands that manage them, the solver, the
// agent `perfect` and the test suite. Each has a source file in this folder.
#pragma once

#include <pitlab/agents/games/choko/tables/table_key.hpp>
#include <pitlab/agents/registry.hpp>
#include <pitlab/agents/solvers/tablebase.hpp>

namespace pitlab::internal::choko {

std::shared_ptr<const Tablebase> make_tablebase();
// The most sticks, up to kSmallTableSticks, for which all endings fit in this much memory.
int small_sticks_within(const TableRules& rules, std::size_t memory_mb);
// Throws InputError, naming `feature`, if no table can exist for the game's starting position.
void require_table_support(const AnyGame& game, const std::string& feature);

std::unique_ptr<Solver> make_solver(const AnyGame& game, const SolverLimits& limits);

// Makes the search with which the option `press` values drawing moves.
using SearchFactory = std::function<std::unique_ptr<Agent>(const AnyGame&)>;
// Making the agent throws InputError unless the game's tables are small, or all in the cache.
void add_perfect_agent(Registry& registry, const SearchFactory& make_search);

// Making a suite needs all the tables.
std::string make_suite(const Registry& registry, const AnyGame& game);
std::vector<SuitePosition> read_suite(const AnyGame& game, std::string_view csv);

}  // namespace pitlab::internal::choko
