#include <pitlab/agents/games/kalah/solver_rules.hpp>

namespace pitlab::internal {
namespace {

// Chooses the seeds that the endgame table covers. A larger table repays its building time only in
// a larger game, and each further seed costs less when there are fewer holes.
int endgame_seeds(const Kalah& rules, std::size_t memory_bytes) {
  int seeds =
      std::clamp(rules.max_margin() * (13 - rules.holes()) / 16, 2, KalahRowIndex::kMaxSeeds);
  while (seeds > 2 && KalahEndgames::bytes(rules.holes(), seeds) > memory_bytes / 2) --seeds;
  return seeds;
}

std::size_t bounds_table_bytes(const Kalah& rules, int endgame_seeds, std::size_t memory_bytes) {
  const std::size_t endgames = KalahEndgames::bytes(rules.holes(), endgame_seeds);
  // Beyond `useful` bytes, page faults cost more time than the extra entries save.
  const std::size_t useful = std::max(kMegabyte, rules.max_margin() > 48 ? 4 * endgames : endgames);
  return std::min(memory_bytes - std::min(endgames, memory_bytes), useful);
}

}  // namespace

KalahWithEndgames::KalahWithEndgames(const Kalah& rules, std::size_t memory_bytes)
    : Kalah(rules),
      endgames_(rules, endgame_seeds(rules, memory_bytes)),
      spare_bytes_(bounds_table_bytes(rules, endgames_.seeds(), memory_bytes)) {}

}  // namespace pitlab::internal
