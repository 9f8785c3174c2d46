// Internal. Counts and indexes the ways to put seeds into holes, for mancala endgame tables.
#pragma once

#include <array>
#include <cstdint>

namespace pitlab::internal {

// The number of ways to put at most `seeds` seeds into `holes` holes: (seeds + holes) choose holes.
constexpr std::size_t ways_up_to(int holes, int seeds) {
  std::size_t ways = seeds < 0 ? 0 : 1;
  for (int i = 1; i <= holes; ++i) ways = ways * (seeds + i) / i;
  return ways;
}

// Terms of the combinatorial number system. A board's rank, its place in the list of all boards, is
// the sum of terms[hole][total] over its holes, where `total` counts the seeds up to and including
// that hole. Boards with fewer seeds come first. Terms beyond the first `holes` holes are zero.
template <int kMaxHoles, int kMaxTotal>
constexpr auto rank_terms(int holes = kMaxHoles) {
  std::array<std::array<std::uint32_t, kMaxTotal + 1>, kMaxHoles> terms{};
  for (int hole = 0; hole < holes; ++hole) {
    for (int total = 0; total <= kMaxTotal; ++total)
      terms[hole][total] = static_cast<std::uint32_t>(ways_up_to(hole + 1, total - 1));
  }
  return terms;
}

}  // namespace pitlab::internal
