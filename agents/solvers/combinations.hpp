// Internal. Counting the boards of a mancala.
#pragma once

#include <cstddef>

namespace pitlab::internal {

// The ways to put at most `seeds` seeds into `holes` holes: (seeds + holes) choose holes.
constexpr std::size_t ways_up_to(int holes, int seeds) {
  std::size_t ways = seeds < 0 ? 0 : 1;
  for (int i = 1; i <= holes; ++i) ways = ways * (seeds + i) / i;
  return ways;
}

}  // namespace pitlab::internal
