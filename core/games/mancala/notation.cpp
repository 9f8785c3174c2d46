#include <pitlab/core/games/common/notation.hpp>
#include <pitlab/core/games/mancala/mancala.hpp>

#include <fmt/format.h>

#include <numeric>

namespace pitlab::internal {

std::string Mancala::move_text(Move move) const {
  // The endings after kNoMove are those under which a player can pass.
  if (move == kPass) return rules_.ending > mancala::Ending::kNoMove ? "pass" : "";
  return move < 2 * rules_.holes ? std::to_string(move + 1) : "";
}

std::string Mancala::position_text(const State& state) const {
  const std::string text = sowing_position_text(board_of(state), state.mover);
  return state.quiet == 0 ? text : fmt::format("{} quiet={}", text, state.quiet);
}

Mancala::State Mancala::parse_position(std::string_view text) const {
  PositionReader reader(text, position_text(start()));
  State state;
  const std::vector<int> counts = reader.rows(rules_.holes, rules_.total());
  for (int hole = 0; hole < 2 * rules_.holes; ++hole) state.pits[pit_of_hole(hole)] = counts[hole];
  const auto taken = reader.number_per_player("the captures", rules_.total());
  state.pits[kStoreOffset] = taken[0];
  state.pits[kRowStride + kStoreOffset] = taken[1];
  state.mover = reader.mover();
  if (rules_.can_stall())
    state.quiet = reader.setting("quiet", 0, rules_.quiet_limit - 1).value_or(0);
  reader.finish(rules_.can_stall() ? "quiet=N" : "nothing");
  const int total = std::accumulate(counts.begin(), counts.end(), taken[0] + taken[1]);
  if (total != rules_.total())
    reader.fail(fmt::format("its counters sum to {}, and must sum to {}", total, rules_.total()));
  if (const End end = end_reason(state); end != End::kNone)
    reader.fail(fmt::format("the game is over ({})", why_over({.end = end})));
  return state;
}

}  // namespace pitlab::internal
