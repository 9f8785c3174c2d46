#include <pitlab/core/games/common/notation.hpp>
#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

SowingBoard round_board(const jimafesosh::RoundState& round, const jimafesosh::Rows& rows,
                        int marked_hole = -1) {
  return {unpack_rows(rows, 6), {round.captured(0), round.captured(1)}, marked_hole};
}

int owning_seat(const jimafesosh::RoundState& round, int hole) {
  return jimafesosh::has_hole(jimafesosh::kOwnedHoles[round.owned][1], hole) ? 1 : 0;
}

}  // namespace

std::string Jimafesosh::draw(const State& state) const {
  std::array<std::string, 2> remarks{"captured, owns", "captured, owns"};
  for (int seat = 0; seat < 2; ++seat) {
    // Counting from the start of the player's own row lists the owned holes in one unbroken run.
    for (int i = 0; i < jimafesosh::kHoles; ++i) {
      const int hole = (i + 6 * seat) % jimafesosh::kHoles;
      if (owning_seat(state.round, hole) == seat) remarks[seat] += fmt::format(" {}", hole + 1);
    }
  }
  return round_board(state.round, state.round.rows).as_text(remarks) +
         fmt::format("Round {} of at most {}\n", state.round_number, max_rounds_);
}

Diagram Jimafesosh::diagram(const State& state) const {
  Diagram board = round_board(state.round, state.round.rows).diagram();
  for (int hole = 0; hole < jimafesosh::kHoles; ++hole)
    board.places[hole].owner = owning_seat(state.round, hole) + 1;
  if (max_rounds_ > 1)
    board.caption = fmt::format("Round {} of at most {}.", state.round_number, max_rounds_);
  if (state.round.owned != 6) board.caption += " A hole's rim shows whose it is.";
  return board;
}

BoardArray Jimafesosh::board_array(const State& state) {
  return round_board(state.round, state.round.rows).array();
}

std::vector<Lap> Jimafesosh::laps(const State& state, Move move) {
  if (move >= jimafesosh::kPass && move != jimafesosh::kGambit) return {};
  const bool endless = Round::start_relay(state.round, move).run() == 0;
  jimafesosh::Relay relay = Round::start_relay(state.round, move);
  std::vector<Lap> shown;
  const auto show = [&](const std::string& caption) {
    shown.push_back({caption, round_board(state.round, relay.rows(), relay.hole())});
  };
  if (move == jimafesosh::kGambit) show("The gambit tips every even hole into the next.");
  for (int lap = 1;; ++lap) {
    const int from = relay.hole();
    const int count = jimafesosh::counters_in(relay.rows(), from);
    const bool goes_on = relay.sow_lap();
    const std::string caption = lap_caption(lap, count, from, relay.hole());
    if (!goes_on) {
      const int facing = 11 - relay.hole();
      const int taken = jimafesosh::counters_in(relay.rows(), facing);
      show(fmt::format("{}, which was empty: it captures {}.", caption,
                       taken == 0 ? "nothing" : fmt::format("{} from hole {}", taken, facing + 1)));
      break;
    }
    show(caption + '.');
    if (endless && lap == kEndlessLapsShown) break;
  }
  if (endless) shown.push_back({"This relay never ends, so the round stalls as it stood."});
  return shown;
}

std::vector<std::string> Jimafesosh::rules_in_words() const {
  constexpr std::array kGambitRounds{"The first round", "Every round"};
  constexpr std::array kStarters{"The players start rounds in turn.",
                                 "The loser of a round starts the next.",
                                 "The winner of a round starts the next."};
  std::vector<std::string> rules{
      "Lift one of your holes, and drop its counters one by one into the holes that follow, "
      "anticlockwise. That is a lap. With nothing to lift, you pass.",
      "If the last counter joins others, in anyone's hole, lift them all and sow another lap. If "
      "it lands alone, you capture whatever the facing hole holds, and your turn is over."};
  if (gambit_ != Gambit::kNever) {
    rules.push_back(fmt::format(
        "{} opens with the gambit: every even hole is tipped into the next, and the starter plays "
        "from hole 5 (player 1) or hole 11 (player 2).",
        kGambitRounds.at(static_cast<std::size_t>(gambit_))));
  }
  rules.push_back(fmt::format(
      "A round ends when at most one counter is left, which goes to {}. After {} turns without a "
      "capture it stalls, and what is left is shared. A relay that never ends {}.",
      round_.last_counter_by_hole() ? "the hole's owner" : "the row's player", round_.quiet_limit(),
      round_.endless_is_illegal() ? "may not be played" : "stalls it too"));
  rules.push_back(fmt::format(
      "For the next round you own a hole for every four counters that you have, to the nearest "
      "whole number. A lot settles an exact half. {}",
      kStarters.at(static_cast<std::size_t>(next_starter_))));
  rules.push_back(
      fmt::format("Whoever owns all twelve holes wins. Failing that, round {} decides the match.",
                  max_rounds_));
  return rules;
}

}  // namespace pitlab::internal
