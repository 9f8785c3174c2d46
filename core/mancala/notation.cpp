#include <pitlab/core/mancala/mancala.hpp>
#include <pitlab/core/notation.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::vector<int> Mancala::counts(const Pits& pits) const {
  std::vector<int> counts(2UL * rules_.holes);
  for (int hole = 0; int& count : counts) count = pits[place_of(hole++)];
  return counts;
}

std::string Mancala::move_text(Move move) const {
  if (move == kPass) return rules_.ending > mancala::Ending::kNoMove ? "pass" : "";
  return move < 2 * rules_.holes ? std::to_string(move + 1) : "";
}

std::string Mancala::position_text(const State& state) const {
  const auto [first, second] = material(state);
  return fmt::format("{} {},{} {}{}", rows_text(counts(state.pits)), first, second,
                     mover_text(state.mover),
                     state.quiet == 0 ? "" : fmt::format(" quiet={}", state.quiet));
}

Mancala::State Mancala::parse_position(std::string_view text) const {
  PositionReader reader(text, position_text(start()));
  State state;
  int total = 0;
  for (int hole = 0; const int count : reader.rows(rules_.holes, rules_.total())) {
    state.pits[place_of(hole++)] = count;
    total += count;
  }
  const auto taken =
      reader.numbers(reader.field("the captures"), 2, rules_.total(), "the captures");
  state.pits[kStore] = taken[0];
  state.pits[kSide + kStore] = taken[1];
  state.mover = reader.mover(false);
  if (rules_.can_stall())
    state.quiet = reader.setting("quiet", 0, rules_.quiet_limit - 1).value_or(0);
  reader.finish(rules_.can_stall() ? "quiet=N" : "nothing");
  if (total += taken[0] + taken[1]; total != rules_.total())
    reader.fail(fmt::format("its counters sum to {}, and must sum to {}", total, rules_.total()));
  if (const End end = end_of(state); end != End::kNone)
    reader.fail(fmt::format("the game is over ({})", outcome({.end = end}).end));
  return state;
}

std::string Mancala::draw(const State& state, int marked_hole) const {
  const auto [first, second] = material(state);
  const char* where = rules_.can_stall() ? "captured" : "in store";
  return draw_rows(counts(state.pits),
                   {fmt::format("{:>2} {}", first, where), fmt::format("{:>2} {}", second, where)},
                   marked_hole);
}

std::vector<std::string> Mancala::stages(const State& state, Move move) const {
  if (move == kPass || rules_.relay == mancala::Relay::kNone) return {};
  std::vector<std::string> drawings;
  State now = state;
  Pits before = state.pits;
  const auto show = [&](int from, int last) {
    const bool in_store = last % kSide == kStore;
    drawings.push_back(fmt::format(
        "Lap {}: {} from hole {}, the last into {}.\n{}", drawings.size() + 1, before[from],
        hole_at(from) + 1, in_store ? "the store" : fmt::format("hole {}", hole_at(last) + 1),
        draw(now, in_store ? -1 : hole_at(last))));
    before = now.pits;
  };
  if (sow(now.pits, seat_of(state.mover), place_of(move), show).laps == 0) {
    drawings.resize(3);
    drawings.emplace_back("This relay never ends, so the game stalls as it stood.\n");
  } else if (const int taken = captured(now.pits) - captured(before); taken > 0) {
    drawings.push_back(fmt::format("It captures {}.\n", taken));
  }
  return drawings;
}

}  // namespace pitlab::internal
