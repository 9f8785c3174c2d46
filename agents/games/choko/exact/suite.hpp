// Internal. Choko positions from real play in which some move loses value, as CSV.
#pragma once

#include <pitlab/agents/registry.hpp>

namespace pitlab::internal::choko {

// So many a phase, each from another game. It needs the tables of every position that arises.
std::string make_suite(const Registry& registry, const AnyGame& game, std::size_t positions);

std::vector<SuitePosition> read_suite(const AnyGame& game, std::string_view csv);

}  // namespace pitlab::internal::choko
