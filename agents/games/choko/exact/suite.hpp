// Internal. Makes and reads Choko's test suite: a CSV file of positions from real play in which
// some move is worse than the best, with the exact result of every move.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::choko {

// Collects 1,000 positions for each phase, each from a different game. Needs all the tables.
std::string make_suite(const Registry& registry, const AnyGame& game);

std::vector<SuitePosition> read_suite(const AnyGame& game, std::string_view csv);

}  // namespace pitlab::internal::choko
