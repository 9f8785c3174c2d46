#include <pitlab/core/games/common/notation.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::string Jimafesosh::move_text(Move move) {
  constexpr std::array<const char*, 4> kNamed{"pass", "gambit", "lot1", "lot2"};
  return move < jimafesosh::kPass ? std::to_string(move + 1) : kNamed.at(move - jimafesosh::kPass);
}

std::string Jimafesosh::position_text(const State& state) {
  const Round::State& round = state.round;
  std::string text =
      sowing_position_text({unpack_rows(round.rows, 6), material(state)}, mover(state));
  if (round.owned != 6) text += fmt::format(" owned={}", round.owned);
  if (state.round_number != 1) text += fmt::format(" round={}", state.round_number);
  if (state.starter != Mover::kFirst) text += " starter=2";
  if (round.quiet != 0) text += fmt::format(" quiet={}", round.quiet);
  if (round.gambit_due) text += " gambit";
  return text;
}

Jimafesosh::State Jimafesosh::parse_position(std::string_view text) const {
  using jimafesosh::kCounters;
  PositionReader reader(text, "5,0,1,6,6,0/2,7,0,1,6,6 3,5 2 quiet=1");
  State state;
  Round::State& round = state.round;
  round.rows = pack_rows(reader.rows(6, kCounters));
  const auto captures = reader.number_per_player("the captures", kCounters);
  round.mover = reader.mover(/*lot_allowed=*/true);
  round.owned = static_cast<std::uint8_t>(reader.setting("owned", 1, 11).value_or(6));
  state.round_number =
      static_cast<std::uint16_t>(reader.setting("round", 1, max_rounds_).value_or(1));
  state.starter = static_cast<Mover>(reader.setting("starter", 1, 2).value_or(1) - 1);
  round.quiet =
      static_cast<std::uint16_t>(reader.setting("quiet", 0, round_.quiet_limit() - 1).value_or(0));
  round.gambit_due = reader.flag("gambit");
  reader.finish("owned=N, round=N, starter=N, quiet=N and gambit, in that order");

  round.counters_left = static_cast<std::uint8_t>(sum_of_six_bytes(round.rows[0] + round.rows[1]));
  round.margin = static_cast<std::int8_t>(captures[0] - captures[1]);
  if (const int total = round.counters_left + captures[0] + captures[1]; total != kCounters) {
    reader.fail(fmt::format("its counters sum to {}, and must sum to {}", total, kCounters));
  }
  if (round.gambit_due && round.rows != jimafesosh::kFullRows) {
    reader.fail("the gambit needs four counters in every hole");
  }
  if (round.mover == Mover::kChance) {
    if (!needs_lot(round.margin)) {
      reader.fail("no lot is due; that takes a margin of 4, 12, 20, 28, 36 or 44");
    }
    if (state.round_number == max_rounds_)
      reader.fail("the last round has no lot; raise max_rounds");
    if (round.quiet != 0) reader.fail("a finished round has no quiet count");
    round.mover = Mover::kNobody;
    state.phase = Phase::kLot;
  } else if (round.counters_left <= 1) {
    reader.fail("the round is over; a start needs at least two counters on the board");
  }
  return state;
}

}  // namespace pitlab::internal
