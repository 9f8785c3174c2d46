// Internal. Checks Choko's tables against the game's kernel.
#pragma once

#include <pitlab/agents/games/choko/exact/oracle.hpp>
#include <pitlab/agents/knowledge.hpp>

namespace pitlab::internal::choko {

// Whether the verdict, with its distance, is the best of those of the position's moves.
bool follows_from_moves(Oracle& oracle, const Choko::State& state);

// Checks every block's checksum, then entries: small tables' all, and a sample of large ones'.
Verification verify_cache(const Choko& rules, std::uint64_t seed, std::size_t memory_mb);

}  // namespace pitlab::internal::choko
