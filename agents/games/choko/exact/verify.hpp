// Internal. Verifies Choko's endgame tables against the game's own move generator.
#pragma once

#include <pitlab/agents/games/choko/exact/prober.hpp>
#include <pitlab/agents/solvers/tablebase.hpp>

namespace pitlab::internal::choko {

// Whether the position's result and distance equal those of its best move, as minimax requires.
bool follows_from_moves(Prober& prober, const Choko::State& state);

// Tests every block's checksum, then the entries: all of them, or a sample if the table is large.
Verification verify_cache(const Choko& rules, std::uint64_t seed, std::size_t memory_mb);

}  // namespace pitlab::internal::choko
